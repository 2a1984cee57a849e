import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { undoOf } from '../files/undo.ts';
import { indexingOf } from './terms.ts';

const FILLER = `${'filler'.padEnd(1000)}\n`.repeat(70);
const pieces = fc.string({
  unit: fc.constantFrom('a', 'cat', 's', ' ', '\n', '\r\n', '# ', '東', '京', '\u0301', '𐐀', '𐐁'),
  maxLength: 12,
});
const termsOf = ({ rows }) => rows.join(' ').split(' ').sort();

test('a long file that was changed has the terms that it would have if written anew', () => {
  fc.assert(
    fc.property(
      pieces,
      pieces,
      fc.array(pieces, { minLength: 3 }),
      fc.boolean(),
      (head, tail, middles, isAtEnd) => {
        const textOf = (middle) => (isAtEnd ? FILLER + head + middle + tail : head + middle + tail + FILLER);
        let before = textOf('');
        let { counts } = indexingOf(before, 'id', '/cat.md');
        for (const text of middles.map(textOf)) {
          const changed = indexingOf(text, 'id', '/cat.md', { counts, undo: undoOf(before, text) });
          const anew = indexingOf(text, 'id', '/cat.md');
          expect(termsOf(changed)).toEqual(termsOf(anew));
          expect(new Map(JSON.parse(changed.counts))).toEqual(new Map(JSON.parse(anew.counts)));
          [before, counts] = [text, changed.counts];
        }
      },
    ),
    { seed: 7, numRuns: 60 },
  );
});

test('the lines that a change leaves alone are not counted again', () => {
  const text = `${FILLER}new`;
  const { rows } = indexingOf(text, 'id', '/a.md', { counts: '[["stored",1]]', undo: undoOf(FILLER, text) });
  expect(termsOf({ rows })).toEqual(expect.arrayContaining(['stored', 'new']));
  expect(termsOf({ rows })).not.toContain('filler');
});
