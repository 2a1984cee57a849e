import { type OutlineEntry, SluiceError } from '@sluice/contracts';
import { type Heading, headingsIn } from './headings.ts';

const MAX_SLUG_LENGTH = 100;
const MAX_SECTIONS_NAMED = 50;
export const MAX_OUTLINE_ENTRIES = 10_000;

/** A heading with all that follows it, up to the next heading that is no deeper. */
export interface Section extends Heading {
  end: number;
  ordinal: string;
  slugs: string[];
}

interface Parent extends Pick<Section, 'level' | 'end' | 'ordinal' | 'slugs'> {
  children: number;
  /** How often each slug has been asked for under it. */
  uses?: Map<string, number>;
}

export function sectionsIn(text: string): Section[] {
  const open: Parent[] = [{ level: 0, end: text.length, ordinal: '', slugs: [], children: 0 }];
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
      children: 0,
    });
    open.push(section);
    return section;
  });
}

export function outlineEntryOf({ ordinal, slugs, title, level, line }: Section): OutlineEntry {
  return { ordinal, section: slugs.join('/'), title, level, line };
}

/** By ordinal, by whole slug path, or else by an end of a slug path that only one section has. */
export function findSection(sections: Section[], wanted: string): Section {
  const matches = matchesOf(sections, wanted.trim());
  if (matches.length === 1) return matches[0]!;
  const shown = JSON.stringify(wanted.slice(0, 200));
  const listed = matches.length > 0 ? matches : sections;
  const named = listed.slice(0, MAX_SECTIONS_NAMED).map(outlineEntryOf);
  const more = listed.length > named.length ? `, and ${listed.length - named.length} more` : '';
  const list = named.map(({ section, ordinal }) => `${section} (${ordinal})`).join(', ') + more;
  const hint = /^\d+$/.test(wanted)
    ? ` Write "/${wanted}" for the slug or "${wanted}." for the ordinal.`
    : '';
  throw new SluiceError(
    'section_not_found',
    matches.length > 0
      ? `${shown} fits several sections: ${list}.${hint}`
      : `There is no section ${shown}. ${list ? `The sections are: ${list}.` : 'The file has no headings.'}`,
    { sections: named.map(({ section }) => section) },
  );
}

function matchesOf(sections: Section[], wanted: string): Section[] {
  const path = wanted
    .replace(/^\/|\/$/g, '')
    .normalize('NFC')
    .toLowerCase();
  const isOrdinal = /^\d+(\.\d+)*\.?$/.test(wanted);
  const ordinal = isOrdinal && wanted.replace(/\.$/, '');
  const exact = sections.filter((each) => each.ordinal === ordinal || each.slugs.join('/') === path);
  if (exact.length > 0) return exact;
  if (isOrdinal) return sections.filter(({ title }) => title === wanted);
  const keys = path.split('/').map(keyOf);
  return sections.filter(({ slugs }) =>
    keys.every((key, at) => key !== '' && key === keyOf(slugs[slugs.length - keys.length + at] ?? '')),
  );
}

/** As GitHub makes a heading's anchor. */
function slugOf(title: string): string {
  const slug = title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}\s_-]|\p{Variation_Selector}/gu, '')
    .trim()
    .replace(/\s/g, '-');
  return slug.length > MAX_SLUG_LENGTH ? Array.from(slug).slice(0, MAX_SLUG_LENGTH).join('') : slug;
}

/** What a slug and its title have in common, however either was typed. */
function keyOf(name: string): string {
  return (slugOf(name).match(/[^_-]+/g) ?? []).join('-');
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
