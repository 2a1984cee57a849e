import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DOCS = join(import.meta.dirname, '../docs');
const VERBS = 'get list create update delete search send run move export cancel'.split(' ');

/** Gives runs of words from the manual, so that some words are everywhere and most are rare, as in real tools. */
export function phrasemaker(seed = 1) {
  const pages = readdirSync(DOCS).filter((name) => name.endsWith('.md'));
  const words = pages.flatMap((name) => readFileSync(join(DOCS, name), 'utf8').match(/[a-z]{2,20}/gi));
  return (length, separator = ' ') => {
    seed = (seed * 48_271) % 2_147_483_647;
    const start = seed % (words.length - length);
    return words.slice(start, start + length).join(separator);
  };
}

export const verbOf = (index) => VERBS[index % VERBS.length];

export function toolOf(index, phrase) {
  const parameter = () => [phrase(2, '_'), { type: 'string', description: phrase(8) }];
  return {
    name: `${verbOf(index)}_${phrase(2, '_')}_${index}`,
    description: `${phrase(10)}. ${phrase(5 + (index % 40))}.`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(Array.from({ length: index % 7 }, parameter)),
    },
  };
}
