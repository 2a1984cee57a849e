import { Image, Square, SquareCheck } from 'lucide-react';
import MarkdownIt, { type Token } from 'markdown-it';
import { createElement, type CSSProperties, type ReactNode } from 'react';
import { MarkdownLink } from './markdown-link.tsx';

// HTML stays text. What comes out is React's elements, so no text is ever parsed as HTML.
const parser = new MarkdownIt({ html: false, linkify: true });
// It would take "notes.md" for a host.
parser.linkify.set({ fuzzyLink: false });

const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\r?\n(.*?)\r?\n(?:\1|\.\.\.)[ \t]*(?:\r?\n|$)/s;
const TASK = /^\[([ xX])\] /;
// Emphasis nests without limit, and a browser's stack does not.
const MAX_DEPTH = 200;
// The page's own headings come first.
const HEADINGS_ABOVE = 2;

export function elementsOf(markdown: string, path: string): ReactNode[] {
  const text = markdown.replace(/^\ufeff/, '');
  const [whole = '', , frontMatter] = FRONT_MATTER.exec(text) ?? [];
  const body = new Builder(path).build(parser.parse(text.slice(whole.length), {}));
  return [
    whole && (
      <pre key="front" data-front-matter>
        {frontMatter}
      </pre>
    ),
    ...body,
  ];
}

/** Turns the parser's flat list of opening and closing tokens into nested elements. */
class Builder {
  private readonly open: { token?: Token; children: ReactNode[] }[] = [{ children: [] }];
  private tooDeep = 0;
  private key = 0;

  constructor(private readonly path: string) {}

  build(tokens: Token[]): ReactNode[] {
    tokens.forEach((token, at) => {
      if (token.nesting === 0) this.leaf(token, tokens[at - 2]?.type === 'list_item_open');
      else if (!token.hidden) this.nest(token);
    });
    return this.open[0]!.children;
  }

  private nest(token: Token): void {
    if (this.tooDeep > 0 || (token.nesting > 0 && this.open.length > MAX_DEPTH))
      this.tooDeep += token.nesting;
    else if (token.nesting > 0) this.open.push({ token, children: [] });
    else {
      const { token: opening, children } = this.open.pop()!;
      this.add(this.elementOf(opening!, children));
    }
  }

  private leaf(token: Token, startsItem: boolean): void {
    const key = this.key++;
    switch (token.type) {
      case 'inline': {
        const [first] = token.children!;
        const task = startsItem && TASK.test(token.content) && TASK.exec(first!.content);
        if (task) {
          first!.content = first!.content.slice(task[0].length);
          const [Box, state] = task[1] === ' ' ? [Square, 'To do'] : [SquareCheck, 'Done'];
          this.add(<Box key={key} size={16} role="img" aria-label={state} data-task />);
        }
        return void this.build(token.children!);
      }
      case 'image':
        return this.add(this.imageOf(token, key));
      case 'code_inline':
        return this.add(<code key={key}>{token.content}</code>);
      case 'fence':
      case 'code_block':
        return this.add(<pre key={key}>{token.content}</pre>);
      case 'hardbreak':
      case 'hr':
        return this.add(createElement(token.tag, { key }));
      case 'softbreak':
        return this.add('\n');
      default:
        return this.add(token.content);
    }
  }

  /** Showing an image would tell its host who reads the file, and could carry text there in its address. */
  private imageOf(token: Token, key: number): ReactNode {
    const label = (
      <span key={key} data-image>
        <Image size={14} /> {token.content || 'Image'}
      </span>
    );
    if (this.open.some((each) => each.token?.tag === 'a')) return label;
    return (
      <MarkdownLink key={key} from={this.path} to={String(token.attrGet('src'))}>
        {label}
      </MarkdownLink>
    );
  }

  private elementOf(token: Token, children: ReactNode[]): ReactNode {
    const key = this.key++;
    const { tag } = token;
    if (tag === 'a') {
      return (
        <MarkdownLink key={key} from={this.path} to={String(token.attrGet('href'))}>
          {children}
        </MarkdownLink>
      );
    }
    if (tag === 'table') {
      return (
        <div key={key} role="group" aria-label="Table" tabIndex={0} className="mantine-focus-auto">
          <table>{children}</table>
        </div>
      );
    }
    if (token.type === 'heading_open') {
      const level = Number(tag.slice(1));
      return createElement(
        `h${Math.min(6, level + HEADINGS_ABOVE)}`,
        { key, dir: 'auto', 'data-level': level },
        children,
      );
    }
    const textAlign = String(token.attrGet('style')).split(':')[1] as CSSProperties['textAlign'];
    const dir = ['p', 'ul', 'ol'].includes(tag) ? 'auto' : undefined;
    return createElement(
      tag,
      { key, dir, start: token.attrGet('start'), style: textAlign && { textAlign } },
      children,
    );
  }

  private add(node: ReactNode): void {
    this.open.at(-1)!.children.push(node);
  }
}
