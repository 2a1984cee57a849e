import { diffArrays } from 'diff';

// The search takes quadratic time. Past this, all between the first and the last difference counts as changed.
const MAX_SEARCH_MS = 500;

/** The lines from `start` up to `end` gave way to `lines`. */
export interface LineChange {
  start: number;
  end: number;
  lines: string[];
}

/** Each with its line ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
}

export function changesBetween(before: string[], after: string[]): LineChange[] {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let kept = 0;
  while (start + kept < Math.min(before.length, after.length) && before.at(-1 - kept) === after.at(-1 - kept))
    kept++;
  const lines = after.slice(start, after.length - kept);
  const parts = diffArrays(before.slice(start, before.length - kept), lines, { timeout: MAX_SEARCH_MS });
  if (!parts) return [{ start, end: before.length - kept, lines }];

  const changes: LineChange[] = [];
  let open: LineChange | undefined;
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) changes.push((open = { start, end: start, lines: [] }));
    if (added) open!.lines = open!.lines.concat(value);
    else start += value.length;
    if (open) open.end = start;
  }
  return changes;
}

/** The text of the lines from `start` up to `end`, with the changes made, which all lie within them. */
export function withChanges(
  lines: string[],
  changes: LineChange[],
  start: number = 0,
  end: number = lines.length,
): string {
  let text = '';
  for (const change of changes) {
    text += lines.slice(start, change.start).join('') + change.lines.join('');
    start = change.end;
  }
  return text + lines.slice(start, end).join('');
}
