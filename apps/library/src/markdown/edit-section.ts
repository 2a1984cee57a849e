import { SluiceError } from '@sluice/contracts';
import { findSection } from './find-section.ts';
import { headingsIn } from './headings.ts';
import { keepsOthers } from './keeps-others.ts';
import { endsLine, lineEndingOf, startsWithRule, withLineEnding, withoutMark } from './line-endings.ts';
import { type Section, sectionsIn } from './sections.ts';

interface SectionEdit {
  section: string;
  content: string;
  isAppend: boolean;
}

/** Changes no byte outside the section, and refuses content that would undo a heading outside it. */
export function editSection(text: string, edit: SectionEdit): { text: string; section: string } {
  const sections = sectionsIn(text);
  const section = findSection(sections, edit.section);
  const ending = lineEndingOf(text);
  const isMarkOwn = !edit.isAppend && text[section.start] === '\ufeff';
  const content = withLineEnding(isMarkOwn ? edit.content : withoutMark(edit.content), ending);
  const written = (edit.isAppend ? appended : replaced)(text, section, content, ending);

  const [before, after] = [text.slice(0, section.start), text.slice(section.end)];
  const closed = after === '' || endsLine(written) ? written : written + ending;
  // A blank line keeps a paragraph or a block of HTML from running on into the next heading.
  for (const candidate of [closed, closed + ending]) {
    const edited = before + candidate + after;
    if (edited === text || keepsOthers(text, edited, sections, section))
      return { text: edited, section: section.slugs.join('/') };
  }
  throw new SluiceError(
    'invalid_input',
    'content: It would swallow a heading outside the section, so nothing was written. Close any code fence or HTML comment in it.',
  );
}

function replaced(text: string, section: Section, content: string, ending: string): string {
  const { start, bodyStart, end, level } = section;
  const [first] = headingsIn(content, 0);
  const hasHeading = first && first.level <= level && content.slice(0, first.start).trim() === '';
  // Content that brings no spacing of its own takes that of the text that it replaces.
  const isSpaced = endsLine(content) || /[\r\n]/.test(content.slice(content.trimEnd().length));
  const gapAfter = isSpaced ? '' : text.slice(lastLineEndOf(text, section), end);
  const heading = text.slice(start, bodyStart);
  // Some underlined headings are headings only after the text before them.
  const repeatsHeading = content === heading || (endsLine(heading) && content.startsWith(heading));
  if (hasHeading || repeatsHeading) return content + gapAfter;
  const gapBefore = /^[\r\n]/.test(content)
    ? ''
    : (/^(\r\n?|\n)/.exec(text.slice(bodyStart, end))?.[0] ?? '');
  return heading + (endsLine(heading) ? gapBefore : ending) + content + gapAfter;
}

/** Before the blank lines that end the section, so that a list goes on. */
function appended(text: string, section: Section, content: string, ending: string): string {
  if (content === '') return text.slice(section.start, section.end);
  const at = lastLineEndOf(text, section);
  const gap = text.slice(at, section.end);
  const rest = endsLine(content) ? gap.replace(/^(\r\n?|\n)/, '') : gap;
  return text.slice(section.start, at) + ending.repeat(startsWithRule(content) ? 2 : 1) + content + rest;
}

/** Where the section's last line of text ends, before its line ending. */
function lastLineEndOf(text: string, { start, end }: Section): number {
  let at = start + text.slice(start, end).trimEnd().length;
  while (at < end && text[at] !== '\r' && text[at] !== '\n') at++;
  return at;
}
