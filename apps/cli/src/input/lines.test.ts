import { Readable } from 'node:stream';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { linesIn } from './lines.ts';

test('only a line feed ends a line, wherever the chunks end', async () => {
  const chunk = fc.string({ unit: fc.constantFrom('a', '\n', '\r', '\u2028', '\u2029') });
  await fc.assert(
    fc.asyncProperty(fc.array(chunk), async (chunks) => {
      const lines = await Readable.from(linesIn(Readable.from(chunks))).toArray();
      expect(lines).toEqual(chunks.join('').split('\n'));
    }),
    { seed: 7 },
  );
});
