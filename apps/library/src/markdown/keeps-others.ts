import { bodyStartOf, headingsIn } from './headings.ts';
import type { Section } from './sections.ts';

/**
 * Whether each heading outside the edited section is still one. After a blank line, a heading and all that follows it
 * read as they would in a file of their own, so only the text between the nearest two of those is parsed again.
 */
export function keepsOthers(
  text: string,
  edited: string,
  known: Section[],
  { start, end }: Section,
): boolean {
  const shift = edited.length - text.length;
  const fresh = known.filter(({ start: at }) => /\n\r?\n$/.test(text.slice(Math.max(0, at - 3), at)));
  const body = bodyStartOf(edited);
  // The edit may close front matter that the file's first line opened.
  const first = (body === bodyStartOf(text) ? fresh : []).findLast(
    (each) => each.start <= start && edited.startsWith(text.slice(each.start, each.bodyStart), each.start),
  );
  const from = first?.start ?? body;
  const to = fresh.find((each) => each.start > end)?.bodyStart ?? text.length;

  const found = headingsIn(edited.slice(from, to + shift), 0);
  const levels = new Map(found.map((heading) => [from + heading.start, heading.level]));
  return known
    .filter(({ start: at }) => (at >= (first?.start ?? 0) && at < start) || (at >= end && at < to))
    .every(({ start: at, level }) => levels.get(at < start ? at : at + shift) === level);
}
