import { randomUUID } from 'node:crypto';
import { mapJsonStrings, parseJson, stringifyJson } from '@sluice/contracts';

const LONG_CHARS = 256 * 1024;

/** A value as its JSON, then its long texts. Those stay as they are: escaping and parsing would copy each twice. */
interface Parts {
  texts: string[];
  /** In the JSON, a long text's place holds this and its index. */
  gap?: string;
}

export function takeApart(value: unknown): Parts {
  if (!holdsLongText(value)) return { texts: [stringifyJson(value)] };
  const gap = randomUUID();
  const long: string[] = [];
  const hollow = mapJsonStrings(value, (text) => (isLong(text) ? `${gap}${long.push(text)}` : text));
  return { texts: [stringifyJson(hollow), ...long], gap };
}

export function putTogether({ texts, gap }: Parts): unknown {
  const hollow = parseJson(texts[0]!);
  if (!gap) return hollow;
  return mapJsonStrings(hollow, (text) =>
    text.startsWith(gap) ? texts[Number(text.slice(gap.length))]! : text,
  );
}

/** Slices share the text's memory. A surrogate pair stays in one. */
export function slicesOf(text: string, maxChars: number): string[] {
  const slices: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + maxChars;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
    slices.push(text.slice(start, end));
  }
  return slices;
}

/** UTF-8 cannot carry half a surrogate pair, so a text with one stays in the JSON. */
function isLong(text: string): boolean {
  return text.length > LONG_CHARS && text.isWellFormed();
}

function holdsLongText(value: unknown): boolean {
  if (typeof value === 'string') return isLong(value);
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.some(holdsLongText);
  for (const key in value) if (holdsLongText((value as Record<string, unknown>)[key])) return true;
  return false;
}
