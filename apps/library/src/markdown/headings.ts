import { headingTokensIn, parser } from './parser.ts';

const MAX_TITLE_LENGTH = 300;

export interface Heading {
  level: number;
  title: string;
  /** Counted from 1. */
  line: number;
  /** Where its first line starts, and where the line after its last one does. */
  start: number;
  bodyStart: number;
}

/** The headings from `from` on that are outside code, HTML, lists and quotes. */
export function headingsIn(text: string, from: number = bodyStartOf(text)): Heading[] {
  const tokens = headingTokensIn(text.slice(from).replace(/\r\n?/g, '\n'));

  const linesBefore = text.slice(0, from).match(/\r\n?|\n/g)?.length ?? 0;
  const lineEnds = /\r\n?|\n/g;
  let offset = (lineEnds.lastIndex = from);
  let line = 0;
  const startOf = (wanted: number): number => {
    for (; line < wanted; line++) offset = lineEnds.test(text) ? lineEnds.lastIndex : text.length;
    return offset;
  };
  return tokens.flatMap(({ type, tag, map }, at) =>
    type === 'heading_open'
      ? {
          level: Number(tag.slice(1)),
          title: plainTextOf(tokens[at + 1]!.content.slice(0, MAX_TITLE_LENGTH).toWellFormed()),
          line: linesBefore + map![0] + 1,
          start: startOf(map![0]),
          bodyStart: startOf(map![1]),
        }
      : [],
  );
}

/** Past a byte order mark and front matter, in YAML or TOML. */
export function bodyStartOf(text: string): number {
  const [opening, fence] = /^\ufeff?(?:(---|\+\+\+)[ \t]*(?=[\r\n]))?/.exec(text)!;
  const closing =
    fence === '---' ? /[\r\n](---|\.\.\.)[ \t]*(\r\n?|\n|$)/g : /[\r\n]\+\+\+[ \t]*(\r\n?|\n|$)/g;
  closing.lastIndex = opening.length;
  if (fence && closing.test(text)) return closing.lastIndex;
  return text.startsWith('\ufeff') ? 1 : 0;
}

function plainTextOf(markdown: string): string {
  if (!/[\n\\`*_~[<&]/.test(markdown)) return markdown;
  const parts = parser.parseInline(markdown, {})[0]!.children!;
  return parts
    .map(({ type, content }) => (type.endsWith('break') ? ' ' : type === 'html_inline' ? '' : content))
    .join('')
    .trim();
}
