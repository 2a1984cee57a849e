import type { FileContent } from '@sluice/contracts';
import { findSection } from './find-section.ts';
import { MAX_OUTLINE_ENTRIES, outlineEntryOf, sectionsIn } from './sections.ts';

type Part = Pick<FileContent, 'section' | 'content' | 'outline' | 'sectionCount'>;

/** One section's text, or the outline of the file or of one section. */
export function readPart(text: string, wanted: { section?: string; outline?: boolean }): Part {
  const sections = sectionsIn(text);
  const found = wanted.section === undefined ? undefined : findSection(sections, wanted.section);
  const section = found?.slugs.join('/');
  const { start = 0, end = text.length } = found ?? {};
  if (!wanted.outline) return { section, content: text.slice(start, end) };
  const inside = sections.filter((each) => each.start >= start && each.start < end);
  return {
    section,
    outline: inside.slice(0, MAX_OUTLINE_ENTRIES).map(outlineEntryOf),
    sectionCount: inside.length,
  };
}
