import { SluiceError } from '../core/errors.ts';
import { percentEncode } from './styles.ts';

const MAX_PATH_CHARS = 2000;
/** A proxy and the server behind it may each decode a path. */
const MOST_DECODINGS = 3;
const PLAIN_PATH = /^(\/[\w~-][\w.~-]*)+$/;
const FULL_ADDRESS = /^[a-z][a-z\d+.-]*:\/\//i;
const ESCAPE_OR_UNSAFE = /%[\da-f]{2}|[^\w.~!$&'()*+,;=:@/-]/giu;
const ESCAPES = /(%[\da-f]{2})+/gi;
/** By default it drops a byte order mark, and another path would read as the one without. */
const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

/**
 * The one spelling of a path under an API's base URL, which is decided on and then sent: it has a leading slash, no
 * empty segment, and escapes only where they are needed. Throws `invalid_input` if a server could climb out of it.
 */
export function normalizePath(given: string): string {
  if (given.length <= MAX_PATH_CHARS && PLAIN_PATH.test(given)) return given;
  if (FULL_ADDRESS.test(given)) refuse("Give only the part after the API's base URL, such as /items?page=2.");
  if (given.includes('\\')) refuse('It cannot hold a backslash.');
  const path = `/${given.slice(0, MAX_PATH_CHARS + 1)}`
    .replace(/\/{2,}/g, '/')
    .replace(ESCAPE_OR_UNSAFE, respell);
  if (Math.max(given.length, path.length) > MAX_PATH_CHARS)
    refuse(`It may have up to ${MAX_PATH_CHARS} characters before the query.`);
  const decoded = decodeFully(path);
  if (/\p{Cc}|%[\da-f]{2}/iu.test(decoded))
    refuse('It cannot hold a control character, or be encoded over and over.');
  if (/[/\\]\s*\.\.?\s*([/\\;?#]|$)/.test(decoded))
    refuse('It cannot hold the segment "." or "..", however that is encoded.');
  return path;
}

/** The segments of a normalised path, decoded. An encoded slash stays inside its segment. */
export function segmentsOf(path: string): string[] {
  return path.split('/').filter(Boolean).map(decodeOnce);
}

/** How the most forgiving server reads a normalised path: all decoded, without `;parameters` or a final slash. */
export function loosestReadingOf(path: string): string {
  const segments = decodeFully(path)
    .split(/[/\\]/)
    .map((segment) => segment.split(';', 1)[0]!.trim());
  return `/${segments.filter(Boolean).join('/')}`;
}

export function decodeOnce(text: string): string {
  return text.replace(ESCAPES, (run) =>
    UTF8.decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  );
}

function decodeFully(path: string): string {
  let decoded = path;
  for (let round = 0; round < MOST_DECODINGS; round++) decoded = decodeOnce(decoded);
  return decoded;
}

function respell(found: string): string {
  if (found.length < 3) return percentEncode(found);
  const character = String.fromCharCode(parseInt(found.slice(1), 16));
  return /[\w.~-]/.test(character) ? character : found.toUpperCase();
}

function refuse(message: string): never {
  throw new SluiceError('invalid_input', `path: ${message}`);
}
