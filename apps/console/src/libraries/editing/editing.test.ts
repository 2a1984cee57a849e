import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { contentOf, fieldTextOf } from './field-text.ts';
import { CLASH_MARK, merge } from './merge.ts';

const RUNS = { seed: 1, numRuns: 500 };
const textOf = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((some) => some.join(''));
const contents = fc
  .tuple(fc.constantFrom('', '\ufeff'), textOf('a', 'b', '\n', '\r\n', '\r'))
  .map((parts) => parts.join(''));
const texts = textOf('a', 'b', 'c\n', '\n');

test('text that is saved untouched changes no byte', () => {
  fc.assert(
    fc.property(contents, (content) => contentOf(fieldTextOf(content), content) === content),
    RUNS,
  );
});

test('what is saved reads as it was typed', () => {
  fc.assert(
    fc.property(contents, texts, (content, text) => fieldTextOf(contentOf(text, content)) === text),
    RUNS,
  );
});

test('an edit keeps the mark and the endings of the other lines', () => {
  expect(contentOf('new\none\ntwo\n', '\ufeffone\r\ntwo\n')).toBe('\ufeffnew\r\none\r\ntwo\n');
});

test('a change on one side, or the same on both, is the result', () => {
  const holds = (base, changed) =>
    [merge(base, changed, base), merge(base, base, changed), merge(base, changed, changed)].every(
      (text) => text === changed,
    );
  fc.assert(fc.property(texts, texts, holds), RUNS);
});

test('no line that either side typed is lost, or run into another', () => {
  const holds = (base, yours, theirs) => {
    const merged = merge(base, yours, theirs).split('\n');
    return [yours, theirs]
      .flatMap((text) => text.split('\n').filter((line) => /[yt]/.test(line)))
      .every((line) => merged.includes(line));
  };
  fc.assert(fc.property(texts, textOf('a', 'c\n', '\n', 'y'), textOf('a', 'c\n', '\n', 't'), holds), RUNS);
});

test('changes to different lines combine, and changes to the same line are both kept', () => {
  expect(merge('a\nb\nc\n', 'A\nb\nc\n', 'a\nB\nc\nd\n')).toBe('A\nB\nc\nd\n');
  expect(merge('a\nb\n', 'a\nmine\n', 'a\nother\n')).toBe(
    `a\n${CLASH_MARK}\nmine\n=======\nother\n>>>>>>> theirs\n`,
  );
});
