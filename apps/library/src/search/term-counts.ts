import type { Undo } from '../files/undo.ts';
import { wordsIn } from './words.ts';

/** With fewer characters for each distinct term, reading the counts back would be no quicker than counting. */
const MIN_LENGTH_PER_TERM = 32;

export type Counts = Map<string, number>;

/** The stored counts of the text before a change, and the way back to that text. */
export interface Earlier {
  counts: string;
  undo: Undo;
}

export function countTerms(text: string, sequences?: Set<string>): Counts {
  const counts: Counts = new Map();
  for (const { term, pair, sequence } of wordsIn(text)) {
    if (sequence) sequences?.add(sequence);
    add(counts, term, 1);
    if (pair) add(counts, pair, 1);
  }
  return counts;
}

/** The same as `countTerms`, from the changed lines alone: no term runs past the end of a line. */
export function recountTerms(text: string, { counts: stored, undo }: Earlier): Counts {
  const [from, to] = [undo.keptStart, text.length - undo.keptEnd];
  const start = text.slice(0, from).lastIndexOf('\n') + 1;
  const end = text.includes('\n', to) ? text.indexOf('\n', to) : text.length;
  const removed = text.slice(start, from) + undo.replaced + text.slice(to, end);
  if (removed.length + end - start >= text.length) return countTerms(text);

  const counts: Counts = new Map(JSON.parse(stored) as [string, number][]);
  for (const [term, count] of countTerms(removed)) add(counts, term, -count);
  for (const [term, count] of countTerms(text.slice(start, end))) add(counts, term, count);
  return counts;
}

/** Null if they are not worth storing. */
export function storedCountsOf(text: string, counts: Counts): string | null {
  return counts.size * MIN_LENGTH_PER_TERM > text.length ? null : JSON.stringify([...counts]);
}

export function add(counts: Counts, term: string, change: number): void {
  const count = (counts.get(term) ?? 0) + change;
  if (count > 0) counts.set(term, count);
  else counts.delete(term);
}
