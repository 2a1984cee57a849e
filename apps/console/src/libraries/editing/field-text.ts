import { changesBetween, linesOf, withChanges } from '../line-changes.ts';

const BOM = '\ufeff';

/** A file's content as a text area holds it. */
export function fieldTextOf(content: string): string {
  return content.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/** The way back. Untouched lines keep their endings, and typed ones get that of the file's first line. */
export function contentOf(text: string, original: string): string {
  const mark = original.startsWith(BOM) ? BOM : '';
  if (!original.includes('\r')) return mark + text;
  const ending = /\r\n?|\n/.exec(original)![0];
  const changes = changesBetween(linesOf(fieldTextOf(original)), linesOf(text)).map((change) => ({
    ...change,
    lines: change.lines.map((line) => line.replace('\n', ending)),
  }));
  const content = withChanges(linesOf(original.slice(mark.length)), changes);
  // A lone CR that comes to stand before an LF would swallow a line.
  return mark + (fieldTextOf(content) === text ? content : text.replaceAll('\n', ending));
}
