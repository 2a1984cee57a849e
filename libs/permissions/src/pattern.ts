import { RE2JS } from 're2js';
import { wordsOf } from './words.ts';

export type Effect = 'allow' | 'block';

type Pattern =
  | { kind: 'word'; text: string; word: string }
  | { kind: 'name'; text: string; name: string }
  | { kind: 'expression'; text: string };

// A dot is common in tool names, so it alone does not make an expression.
const EXPRESSION_SYNTAX = /[\\^$|?*+()[\]{}]/;
const ANCHORED_NAME = /^\^((?:[^\\^$.|?*+()[\]{}]|\\[!-/:-@[-`{-~])+)\$$/;
const START_ANCHOR = /(?<![[\\])\^|\\A/;
const END_ANCHOR = /(?<!\\)\$|\\z/;

export function parsePattern(text: string): Pattern {
  const anchored = ANCHORED_NAME.exec(text)?.[1];
  if (anchored) return { kind: 'name', text, name: anchored.replace(/\\(.)/g, '$1') };
  if (EXPRESSION_SYNTAX.test(text)) return { kind: 'expression', text };
  const word = text.toLowerCase();
  return wordsOf(text)[0] === word ? { kind: 'word', text, word } : { kind: 'name', text, name: text };
}

/**
 * A block matches anywhere. An allowing expression matches from the end that it anchors, or else the whole
 * name, so that `get|list` cannot allow `delete_target`.
 */
export function compileExpression(text: string, effect: Effect): RE2JS {
  // Also proves that the text is whole, and cannot close the group below.
  const asWritten = RE2JS.compile(text);
  if (effect === 'block') return asWritten;
  if (START_ANCHOR.test(text)) return RE2JS.compile(`^(?:${text})`);
  return RE2JS.compile(END_ANCHOR.test(text) ? `(?:${text})$` : `^(?:${text})$`);
}
