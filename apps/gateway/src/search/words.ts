import { UNSPACED } from '@sluice/contracts';

const UNSPACED_RUN = new RegExp(String.raw`(?:(?=[\p{L}\p{M}])[${UNSPACED}])+`, 'gu');
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const CAMEL_PART = /\p{Lu}+s?(?!\p{Ll})|\p{Lu}?[^\p{Lu}\p{N}]+|\p{N}+/gu;
const ACCENTS = /[\u0300-\u036f]/g;
const MAX_WORD_LENGTH = 40;

const STOP_WORDS = new Set(
  `a able about actually after again already also always am an and another any anything are as assist
  assistance at be because been before being both but by can could d did do does doing during each else
  even ever every for from further give good great had has have having he hello help her here hers hey hi
  him his how however i if in into is it its just kindly know let like ll looking m many may maybe me
  might more most much must my need no nor not of on once only or other our ours out over own perhaps
  please possible provide quite rather re really regarding s same she should so some something specific
  specifically still such sure t tell than thank thanks that the their them then there these they thing
  things this those through to too try trying until us use used using various ve very via want was way
  ways we well were what when where whether which while who whom why will with within wondering would yet
  you your yours`.split(/\s+/),
);

/** The words of a text in any script, in lower case. `listIssues` gives `list`, `issues` and `listissues`. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  const spaced = text.normalize('NFKC').replace(UNSPACED_RUN, (run) => {
    // With no spaces to go by, each character and each pair of them counts as a word.
    Array.from(run).forEach((character, at, all) =>
      words.push(character, ...(at > 0 ? [all[at - 1] + character] : [])),
    );
    return ' ';
  });
  for (const word of spaced.normalize('NFD').replace(ACCENTS, '').match(WORD) ?? []) {
    const lower = word.toLowerCase();
    const parts = lower === word ? [] : (word.match(CAMEL_PART) ?? []);
    words.push(lower, ...(parts.length > 1 ? parts.map((part) => part.toLowerCase()) : []));
  }
  return words.filter((word) => !STOP_WORDS.has(word));
}

/** A word's runs of four letters. They join what stems keep apart: compounds, misspellings, other languages' forms. */
export function fragmentsOf(word: string): string[] {
  const padded = ` ${word.slice(0, MAX_WORD_LENGTH)} `;
  return Array.from({ length: padded.length - 3 }, (_fragment, at) => `*${padded.slice(at, at + 4)}`);
}
