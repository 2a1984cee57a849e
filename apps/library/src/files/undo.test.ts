import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { applyUndo, undoOf } from './undo.ts';

const texts = fc.string({ unit: fc.constantFrom('a', 'b', '😀', '😁', '𐈀', 'a'.repeat(5000)), maxLength: 8 });

test('an undo gives the earlier text back, and holds only whole characters', () => {
  fc.assert(
    fc.property(texts, texts, (before, after) => {
      const undo = undoOf(before, after);
      expect(undo.replaced.isWellFormed()).toBe(true);
      expect(applyUndo(after, undo)).toBe(before);
    }),
    { seed: 7, numRuns: 1000 },
  );
});

test('an undo holds only what was replaced', () => {
  const long = 'line\n'.repeat(10_000);
  expect(undoOf(long, `${long}more`).replaced).toBe('');
  expect(undoOf(`${long}old${long}`, `${long}new${long}`).replaced).toBe('old');
});
