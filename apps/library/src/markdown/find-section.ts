import { SluiceError } from '@sluice/contracts';
import { outlineEntryOf, type Section, slugOf } from './sections.ts';

const MAX_SECTIONS_NAMED = 50;
const NUMBER = /^\d+(\.\d+)*$/;

type Fit = (name: string, slug: string, title: string) => boolean;

const isSlug: Fit = (name, slug) => name === slug;
const isTitle: Fit = (name, slug, title) => name === slug || folded(name) === folded(title);
/** A slug drops signs, so a name with one that the title lacks means another section: C# is not C++. */
const isNear: Fit = (name, slug, title) =>
  isTitle(name, slug, title) ||
  ((/^[\p{L}\p{M}\p{N}\s_-]+$/u.test(name) || folded(title).includes(folded(name))) &&
    keyOf(name) !== '' &&
    keyOf(name) === keyOf(slug));

/** By ordinal, by a whole path of slugs or titles, or else by an end of one that only one section has. */
export function findSection(sections: Section[], wanted: string): Section {
  const matches = matchesOf(sections, wanted.trim());
  if (matches.length === 1) return matches[0]!;
  const shown = JSON.stringify(wanted.slice(0, 200));
  const listed = matches.length > 0 ? matches : sections;
  const named = listed.slice(0, MAX_SECTIONS_NAMED).map(outlineEntryOf);
  const more = listed.length > named.length ? `, and ${listed.length - named.length} more` : '';
  const list = named.map(({ section, ordinal }) => `${section} (${ordinal})`).join(', ') + more;
  const hint = NUMBER.test(wanted)
    ? ` Write "/${wanted}" for the title or "${wanted}." for the ordinal.`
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
  const ordinal = wanted.replace(/\.$/, '');
  if (NUMBER.test(ordinal)) {
    const named = ({ slugs, title }: Section): boolean => slugs.join('/') === wanted || title === wanted;
    const exact = sections.filter((each) => each.ordinal === ordinal || (ordinal === wanted && named(each)));
    return exact.length > 0 ? exact : sections.filter(named);
  }
  const path = wanted.replace(/^\/|^#+\s+|\/$/g, '').normalize('NFC');
  // A title may hold a slash, as CI/CD does.
  for (const names of [path.split('/'), [path]]) {
    for (const fits of [isSlug, isTitle, isNear]) {
      const ending = sections.filter(
        ({ slugs, titles }) =>
          slugs.length >= names.length &&
          names.every((name, at) => fits(name, slugs.at(at - names.length)!, titles.at(at - names.length)!)),
      );
      const whole = ending.filter(({ slugs }) => slugs.length === names.length);
      if (ending.length > 0) return whole.length > 0 ? whole : ending;
    }
  }
  return [];
}

function folded(name: string): string {
  return name.trim().normalize('NFC').toLowerCase();
}

/** What a slug and its title have in common, however either was typed. */
function keyOf(name: string): string {
  return (slugOf(name).match(/[^_-]+/g) ?? []).join('-');
}
