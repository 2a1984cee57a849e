/** Turns a text back into the one before it: between its start and its end, which both kept, goes `replaced`. */
export interface Undo {
  keptStart: number;
  keptEnd: number;
  replaced: string;
}

const BLOCK = 4096;

export function undoOf(before: string, after: string): Undo {
  const most = Math.min(before.length, after.length);
  let keptStart = sharedLength(most, (from, to) => before.slice(from, to) === after.slice(from, to));
  const tail = (text: string, from: number, to: number): string =>
    text.slice(text.length - to, text.length - from);
  let keptEnd = sharedLength(
    most - keptStart,
    (from, to) => tail(before, from, to) === tail(after, from, to),
  );
  // A database stores no half of a surrogate pair.
  if (/[\ud800-\udbff]/.test(before.charAt(keptStart - 1))) keptStart--;
  if (/[\udc00-\udfff]/.test(before.charAt(before.length - keptEnd))) keptEnd--;
  return { keptStart, keptEnd, replaced: before.slice(keptStart, before.length - keptEnd) };
}

export function applyUndo(after: string, { keptStart, keptEnd, replaced }: Undo): string {
  return after.slice(0, keptStart) + replaced + after.slice(after.length - keptEnd);
}

function sharedLength(most: number, isShared: (from: number, to: number) => boolean): number {
  let length = 0;
  for (const step of [BLOCK, 1])
    while (length + step <= most && isShared(length, length + step)) length += step;
  return length;
}
