import { stemmer } from 'stemmer';
import { synonymsOf } from './synonyms.ts';
import type { Postings, ToolIndex } from './tool-index.ts';
import { fragmentsOf, wordsOf } from './words.ts';

const FRAGMENTS_WEIGHT = 1.5;
const SYNONYM_WEIGHT = 0.5;
const SOURCE_NAME_STRENGTH = 1;
const SOURCE_TEXT_STRENGTH = 0.2;
const MAX_QUERY_WORDS = 100;
const NONE: Postings = { tools: [], strengths: [] };

/** One source's tools, and the terms that say what the source as a whole is about. */
export interface Shelf {
  index: ToolIndex;
  nameTerms: ReadonlySet<string>;
  textTerms: ReadonlySet<string>;
  /** What its scores are multiplied by. Default: 1. */
  weight?: number;
}

interface Hit {
  shelf: number;
  tool: number;
  score: number;
}

export function termSetOf(text: string): Set<string> {
  return new Set([...new Set(wordsOf(text))].map(stemmer));
}

/** The best `limit` matches among the tools that `allows` lets through, best first. */
export function rankTools(
  shelves: Shelf[],
  query: string,
  limit: number,
  allows: (shelf: number, tool: number) => boolean,
): Hit[] {
  const total = shelves.reduce((sum, { index }) => sum + index.size, 0);
  const rarityOf = (term: string): number => {
    const holders = shelves.reduce(
      (sum, { index }) => sum + (index.postings.get(term)?.tools.length ?? 0),
      0,
    );
    return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
  };
  const wishes = [...new Set(wordsOf(query))].slice(0, MAX_QUERY_WORDS).map((word) => wishOf(word, rarityOf));

  const best: Hit[] = [];
  shelves.forEach((each, shelf) => {
    scoresOn(each, wishes).forEach((plain, tool) => {
      const score = plain * (each.weight ?? 1);
      if (score <= (best[limit - 1]?.score ?? 0) || !allows(shelf, tool)) return;
      best.splice(best.findLastIndex((hit) => hit.score >= score) + 1, 0, { shelf, tool, score });
      best.length = Math.min(best.length, limit);
    });
  });
  return best;
}

type Worths = [term: string, worth: number][];

/** One word of the query. */
interface Wish {
  /** Its own stem first, then its synonyms. A tool gains the best of these, not their sum. */
  meanings: Worths;
  fragments: Worths;
}

function wishOf(word: string, rarityOf: (term: string) => number): Wish {
  const stem = stemmer(word);
  const own = rarityOf(stem);
  const synonyms: Worths = synonymsOf(stem).map((term) => [
    term,
    SYNONYM_WEIGHT * Math.min(own, rarityOf(term)),
  ]);
  const fragments: Worths = fragmentsOf(word).map((term, _at, all) => [
    term,
    (FRAGMENTS_WEIGHT * rarityOf(term)) / all.length,
  ]);
  return { meanings: [[stem, own], ...synonyms], fragments };
}

function scoresOn({ index, nameTerms, textTerms }: Shelf, wishes: Wish[]): Float32Array {
  const scores = new Float32Array(index.size);
  const gains = new Float32Array(index.size);
  for (const { meanings, fragments } of wishes) {
    const [stem, rarity] = meanings[0]!;
    gains.fill(
      rarity * (nameTerms.has(stem) ? SOURCE_NAME_STRENGTH : textTerms.has(stem) ? SOURCE_TEXT_STRENGTH : 0),
    );
    for (const [term, worth] of meanings) {
      const { tools, strengths } = index.postings.get(term) ?? NONE;
      for (let at = 0; at < tools.length; at++)
        gains[tools[at]!] = Math.max(gains[tools[at]!]!, worth * strengths[at]!);
    }
    for (let tool = 0; tool < scores.length; tool++) scores[tool]! += gains[tool]!;
    for (const [term, worth] of fragments) {
      const { tools, strengths } = index.postings.get(term) ?? NONE;
      for (let at = 0; at < tools.length; at++) scores[tools[at]!]! += worth * strengths[at]!;
    }
  }
  return scores;
}
