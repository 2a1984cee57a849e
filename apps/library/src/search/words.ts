import { UNSPACED } from '@sluice/contracts';
import { stemmer } from 'stemmer';

const MAX_WORD_LENGTH = 60;
/** What belongs to the character before it: also half-width voicing signs, and the parts of a Hangul syllable. */
const MARKS = '[\\p{M}\\uff9e\\uff9f\\u1160-\\u11ff]{0,8}';
// Bounded, since V8 keeps a place to go back to for each repeat.
const WORD = new RegExp(
  `((?=[\\p{L}\\p{N}])[${UNSPACED}]${MARKS})|(?:(?![${UNSPACED}])[\\p{L}\\p{N}]${MARKS}){1,${MAX_WORD_LENGTH}}`,
  'gu',
);
/** Accents, Hebrew points and Arabic vowel signs, which writers leave out as they please. */
const OPTIONAL_MARKS = /[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\p{Variation_Selector}]/gu;

interface Word {
  term: string;
  start: number;
  /** With the character before it, in a script that puts no spaces between words. */
  pair?: string;
  /** With the word before it, in any other script. */
  sequence?: string;
}

/**
 * Sluice splits words itself, so that both databases find the same files. In Chinese, Japanese, Korean, Thai and
 * their like, each character counts as a word.
 */
export function* wordsIn(text: string): Generator<Word> {
  const terms = new Map<string, string>();
  let previous: { term: string; end: number; isCharacter: boolean } | undefined;
  for (const { 0: word, 1: character, index: start } of text.matchAll(WORD)) {
    let term = terms.get(word);
    if (term === undefined) terms.set(word, (term = termOf(word)));
    if (term === '') continue;
    if (!previous) yield { term, start };
    else if (!character || !previous.isCharacter) yield { term, start, sequence: `${previous.term}·${term}` };
    else yield { term, start, pair: previous.end === start ? previous.term + term : undefined };
    previous = { term, end: start + word.length, isCharacter: !!character };
  }
}

function termOf(word: string): string {
  const folded = /^\w+$/.test(word)
    ? word.toLowerCase()
    : word
        .normalize('NFKD')
        .toUpperCase()
        .toLowerCase()
        .replace(OPTIONAL_MARKS, '')
        .replace(/[^\p{L}\p{M}\p{N}]/gu, '')
        .normalize('NFC')
        .slice(0, 2 * MAX_WORD_LENGTH)
        .toWellFormed();
  return /^[a-z]+$/.test(folded) ? stemmer(folded) : folded;
}
