import type { Traits } from './traits.ts';

/** The library that the first start creates. */
export const FIRST_LIBRARY = 'library';

export const LIBRARY_TRAITS: Traits = {
  block: { library: true },
  destination: 'library',
  isProcess: false,
  usesOAuth: false,
  places: [],
  effect: 'Sluice will host a library of Markdown files, which agents read and write as their grants allow.',
  facts: [],
};
