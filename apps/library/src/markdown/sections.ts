import type { OutlineEntry } from '@sluice/contracts';
import { type Heading, headingsIn } from './headings.ts';

const MAX_SLUG_LENGTH = 100;
export const MAX_OUTLINE_ENTRIES = 10_000;

/** A heading with all that follows it, up to the next heading that is no deeper. */
export interface Section extends Heading {
  end: number;
  ordinal: string;
  /** Of the sections that it lies in, and then its own. */
  slugs: string[];
  titles: string[];
}

interface Parent extends Pick<Section, 'level' | 'end' | 'ordinal' | 'slugs' | 'titles'> {
  children: number;
  /** How often each slug has been asked for under it. */
  uses?: Map<string, number>;
}

export function sectionsIn(text: string): Section[] {
  const open: Parent[] = [{ level: 0, end: text.length, ordinal: '', slugs: [], titles: [], children: 0 }];
  return headingsIn(text).map((heading) => {
    while (open.at(-1)!.level >= heading.level) open.pop()!.end = heading.start;
    const parent = open.at(-1)!;
    const section = Object.assign(heading, {
      end: text.length,
      ordinal: `${parent.ordinal && `${parent.ordinal}.`}${++parent.children}`,
      slugs: [
        ...parent.slugs,
        claim(slugOf(heading.title) || 'section', (parent.uses ??= new Map<string, number>())),
      ],
      titles: [...parent.titles, heading.title],
      children: 0,
    });
    open.push(section);
    return section;
  });
}

export function outlineEntryOf({ ordinal, slugs, title, level, line }: Section): OutlineEntry {
  return { ordinal, section: slugs.join('/'), title, level, line };
}

/** As GitHub makes a heading's anchor. */
export function slugOf(title: string): string {
  const slug = title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]|\p{Variation_Selector}/gu, '')
    // An accent may now follow a letter, and `findSection` compares composed names.
    .normalize('NFC')
    .trim()
    .replace(/\s/g, '-');
  return slug.length > MAX_SLUG_LENGTH ? Array.from(slug).slice(0, MAX_SLUG_LENGTH).join('') : slug;
}

function claim(slug: string, uses: Map<string, number>): string {
  let claimed = slug;
  while (uses.has(claimed)) {
    uses.set(slug, uses.get(slug)! + 1);
    claimed = `${slug}-${uses.get(slug)}`;
  }
  uses.set(claimed, 0);
  return claimed;
}
