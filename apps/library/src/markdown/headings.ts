import { SluiceError } from '@sluice/contracts';
import MarkdownIt, { type Token } from 'markdown-it';

const MAX_NESTING = 100;
const MAX_HEADINGS = 100_000;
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

const parser = new MarkdownIt({ html: true, maxNesting: MAX_NESTING + 2 });

/** Keeps two tokens for each heading and no other, since a long list would otherwise take gigabytes. */
parser.block.State = class extends parser.block.State {
  override push(...given: Parameters<InstanceType<typeof parser.block.State>['push']>): Token {
    const token = super.push(...given);
    const isWanted =
      token.type === 'inline'
        ? this.tokens.at(-2)?.type === 'heading_open'
        : token.type === 'heading_open' && token.level === 0;
    if (!isWanted) this.tokens.pop();
    // Past its own limit the parser skips text, and a section would seem to take in those after it.
    if (this.level > MAX_NESTING) throw unparsable('Its lists or quotes are nested too deeply');
    if (this.tokens.length > 2 * MAX_HEADINGS) throw unparsable(`It has more than ${MAX_HEADINGS} headings`);
    return token;
  }
};

function unparsable(cause: string): SluiceError {
  return new SluiceError('unreadable_file', `${cause}, so the file can be read and written only as a whole.`);
}

/** The headings from `from` on that are outside code, HTML, lists and quotes. */
export function headingsIn(text: string, from: number = bodyStartOf(text)): Heading[] {
  const tokens: Token[] = [];
  parser.block.parse(text.slice(from).replace(/\r\n?/g, '\n'), parser, {}, tokens);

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
function bodyStartOf(text: string): number {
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
