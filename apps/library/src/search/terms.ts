import { hash } from 'node:crypto';
import { namesIn } from '@sluice/contracts';
import { wordsIn } from './words.ts';

/** One row of the index stays under PostgreSQL's 1 MB, and takes SQLite only a moment. */
const MAX_PART_LENGTH = 100_000;
const FREQUENT = 3;
/** The sequences of a longer text would cost each write more than they save a search. */
const MAX_SEQUENCED_LENGTH = 65_536;

// No word holds these signs, so the terms that they mark cannot be searched for.
/** In the file's path or a heading. */
export const titled = (term: string): string => `§${term}`;
/** Titled, or frequent in the file. */
export const stressed = (term: string): string => `†${term}`;
/** On a file that may hold any phrase, since the index lacks its sequences of two words. */
export const UNSEQUENCED = '¦';
/** On each row of a file that takes several. */
export const SPLIT = '‡';

/** Every file has one for itself and for each folder above it, so a search reads only what the caller may see. */
export function placeTermOf(libraryId: string, path: string): string {
  return `¶${hash('sha256', libraryId + path).slice(0, 20)}`;
}

/** A file's rows in the index, each a list of distinct terms with spaces between. */
export function indexRowsOf(text: string, libraryId: string, path: string): string[] {
  const name = path.slice(0, path.lastIndexOf('.'));
  const titles = countTerms([name, ...(text.match(/^\ufeff?#{1,6} .{1,300}/gm) ?? [])].join('\n'));
  const terms = [...titles.keys()].flatMap((term) => [titled(term), stressed(term), term]);
  const sequences = text.length <= MAX_SEQUENCED_LENGTH ? new Set<string>() : undefined;
  if (!sequences) terms.unshift(UNSEQUENCED);
  for (const [term, count] of countTerms(`${path}\n${text}`, sequences)) {
    if (titles.has(term)) continue;
    terms.push(term);
    if (count >= FREQUENT) terms.push(stressed(term));
  }

  const rows = [''];
  for (const term of [...terms, ...(sequences ?? [])]) {
    if (rows.at(-1)!.length > MAX_PART_LENGTH) rows.push('');
    rows[rows.length - 1] += ` ${term}`;
  }
  const names = namesIn(path);
  const places = ['/', ...names.map((_name, at) => `/${names.slice(0, at + 1).join('/')}`)];
  const shared = [
    ...places.map((place) => placeTermOf(libraryId, place)),
    ...(rows.length > 1 ? [SPLIT] : []),
  ];
  return rows.map((row) => shared.join(' ') + row);
}

function countTerms(text: string, sequences?: Set<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { term, pair, sequence } of wordsIn(text)) {
    if (sequence) sequences?.add(sequence);
    counts.set(term, (counts.get(term) ?? 0) + 1);
    if (pair) counts.set(pair, (counts.get(pair) ?? 0) + 1);
  }
  return counts;
}
