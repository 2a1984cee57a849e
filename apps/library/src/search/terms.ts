import { hash } from 'node:crypto';
import { namesIn } from '@sluice/contracts';
import { add, type Counts, countTerms, type Earlier, recountTerms, storedCountsOf } from './term-counts.ts';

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

export interface Indexing {
  /** The file's rows in the index, each a list of distinct terms with spaces between. */
  rows: string[];
  /** Stored with a long text, so that its next change counts only the lines that it touches. */
  counts: string | null;
}

export function indexingOf(text: string, libraryId: string, path: string, earlier?: Earlier): Indexing {
  if (text.length <= MAX_SEQUENCED_LENGTH) {
    const sequences = new Set<string>();
    const terms = termsOf(text, path, countTerms(`${path}\n${text}`, sequences));
    return { rows: rowsOf([...terms, ...sequences], libraryId, path), counts: null };
  }
  const counts = earlier ? recountTerms(text, earlier) : countTerms(text);
  const stored = storedCountsOf(text, counts);
  for (const [term, count] of countTerms(path)) add(counts, term, count);
  return { rows: rowsOf([UNSEQUENCED, ...termsOf(text, path, counts)], libraryId, path), counts: stored };
}

function termsOf(text: string, path: string, counts: Counts): string[] {
  const name = path.slice(0, path.lastIndexOf('.'));
  const titles = countTerms([name, ...(text.match(/^\ufeff?#{1,6} .{1,300}/gm) ?? [])].join('\n'));
  const terms = [...titles.keys()].flatMap((term) => [titled(term), stressed(term), term]);
  for (const [term, count] of counts) {
    if (titles.has(term)) continue;
    terms.push(term);
    if (count >= FREQUENT) terms.push(stressed(term));
  }
  return terms;
}

function rowsOf(terms: string[], libraryId: string, path: string): string[] {
  const rows = [''];
  for (const term of terms) {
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
