import { changesBetween, type LineChange, linesOf, withChanges } from '../line-changes.ts';

export const CLASH_MARK = '<<<<<<< yours';

/** Makes both sides' changes to `base`. Where they touch the same lines, both texts are kept, between marks. */
export function merge(base: string, yours: string, theirs: string): string {
  const lines = linesOf(base);
  const changes = [yours, theirs]
    .flatMap((text, side) => changesBetween(lines, linesOf(text)).map((change) => ({ ...change, side })))
    .sort((a, b) => a.start - b.start);

  const regions: { start: number; end: number; sides: LineChange[][] }[] = [];
  for (const change of changes) {
    const last = regions.at(-1);
    // After a last line that has no ending, whatever is added would run on.
    const touches =
      last &&
      (change.start < last.end ||
        change.start === last.start ||
        (change.start === lines.length && change.start === last.end));
    if (!touches) regions.push({ start: change.start, end: change.end, sides: [[], []] });
    const region = regions.at(-1)!;
    region.end = Math.max(region.end, change.end);
    region.sides[change.side]!.push(change);
  }

  return withChanges(
    lines,
    regions.map(({ start, end, sides }) => {
      const texts = sides
        .filter((side) => side.length > 0)
        .map((side) => withChanges(lines, side, start, end));
      const [first, second = first] = texts as [string, string?];
      const marked = [`${CLASH_MARK}\n`, ended(first), '=======\n', ended(second), '>>>>>>> theirs\n'];
      return { start, end, lines: first === second ? [first] : marked };
    }),
  );
}

function ended(text: string): string {
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
