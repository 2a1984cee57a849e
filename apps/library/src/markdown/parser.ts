import { SluiceError } from '@sluice/contracts';
import MarkdownIt, { type Token } from 'markdown-it';

const MAX_NESTING = 100;
const MAX_HEADINGS = 100_000;
const SPARE_QUOTED_LINES = 1_000_000;

export const parser = new MarkdownIt({ html: true, maxNesting: MAX_NESTING + 2 });

/** Makes two tokens for each heading and no other, since a long list would otherwise take seconds and gigabytes. */
class HeadingState extends parser.block.State {
  /** Each quote reads its lines again. A line that has its > pays for that with a character. */
  quotedLinesLeft = this.src.length + SPARE_QUOTED_LINES;
  private readonly unwanted = new this.Token('', '', 0);

  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    const isWanted =
      type === 'inline'
        ? this.tokens.at(-1)?.type === 'heading_open'
        : type === 'heading_open' && this.level === 0;
    if (this.tokens.length >= 2 * MAX_HEADINGS && isWanted)
      throw unparsable(`It has more than ${MAX_HEADINGS} headings`);
    if (isWanted) return super.push(type, tag, nesting);
    // Past its own limit the parser skips text, and a section would seem to take in those after it.
    if ((this.level += nesting) > MAX_NESTING) throw unparsable('Its lists or quotes are nested too deeply');
    return this.unwanted;
  }

  override getLines(begin: number, end: number, indent: number, keepLastLF: boolean): string {
    return this.level === 0 ? super.getLines(begin, end, indent, keepLastLF) : '';
  }
}

const tokenize = parser.block.tokenize.bind(parser.block);
parser.block.tokenize = (state, startLine, endLine): void => {
  if (
    state.parentType === 'blockquote' &&
    ((state as HeadingState).quotedLinesLeft -= endLine - startLine) < 0
  )
    throw unparsable('Its quotes run on over too many lines that do not start with >');
  tokenize(state, startLine, endLine);
};
parser.block.State = HeadingState;

/** For each heading outside code, HTML, lists and quotes: its opening, then its text. Lines must end in LF. */
export function headingTokensIn(text: string): Token[] {
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);
  return tokens;
}

function unparsable(cause: string): SluiceError {
  return new SluiceError('unreadable_file', `${cause}, so the file can be read and written only as a whole.`);
}
