import { SluiceError } from '@sluice/contracts';
import { wordsIn } from './words.ts';

const MAX_TERMS = 64;
const SNIPPET_BEFORE = 60;
const SNIPPET_LENGTH = 200;

export interface Query {
  /** What the index must hold for a file. */
  terms: string[];
  /** The same for a file that is not too long to have them. */
  sequences: string[];
  /** Runs of words that must each occur in that order. Most have one word. */
  phrases: string[][];
}

/** Words in quotes, or with no space between them, are a phrase. No other sign means anything. */
export function parseQuery(text: string): Query {
  const parts = (text.match(/"[^"]*"|[^\s"]+/g) ?? []).map((part) => [...wordsIn(part)]);
  const terms = new Set(parts.flat().map(({ term, pair }) => pair ?? term));
  if (terms.size > MAX_TERMS)
    throw new SluiceError('invalid_input', `query: Give at most ${MAX_TERMS} words.`);
  const phrases = parts.filter((words) => words.length > 0).map((words) => words.map(({ term }) => term));
  const sequences = new Set(parts.flat().flatMap(({ sequence }) => sequence ?? []));
  return { terms: [...terms], sequences: [...sequences].slice(0, MAX_TERMS), phrases };
}

/** The text around the longest phrase. Undefined if a phrase is in neither the text nor the path. */
export function snippetOf(text: string, path: string, { phrases }: Query): string | undefined {
  const inText = findPhrases(text, phrases);
  const inPath = inText.size < phrases.length ? findPhrases(path, phrases) : inText;
  if (!phrases.every((phrase) => inText.has(phrase) || inPath.has(phrase))) return undefined;

  const [longest] = [...inText.keys()].sort((a, b) => b.join('').length - a.join('').length);
  const start = Math.max(0, (longest ? inText.get(longest)! : 0) - SNIPPET_BEFORE);
  const end = start + SNIPPET_LENGTH;
  const words = text
    .slice(start, end)
    .replace(/\p{Cs}/gu, '')
    .replace(/\s+/g, ' ')
    .trim();
  return `${start > 0 ? '…' : ''}${words}${end < text.length ? '…' : ''}`;
}

/** Where each phrase first starts. */
function findPhrases(text: string, phrases: string[][]): Map<string[], number> {
  const found = new Map<string[], number>();
  const size = Math.max(...phrases.map(({ length }) => length));
  const recent: { term: string; start: number }[] = [];
  let count = 0;
  for (const word of wordsIn(text)) {
    recent[count++ % size] = word;
    for (const phrase of phrases) {
      const first = count - phrase.length;
      if (phrase.at(-1) !== word.term || first < 0 || found.has(phrase)) continue;
      if (phrase.every((term, at) => recent[(first + at) % size]!.term === term))
        found.set(phrase, recent[first % size]!.start);
    }
    if (found.size === phrases.length) break;
  }
  return found;
}
