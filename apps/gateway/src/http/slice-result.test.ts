import { expect, test } from '@jest/globals';
import { ExactNumber, stringifyJson } from '@sluice/contracts';
import { sliceResult } from './slice-result.ts';

const responseOf = (...content) => ({ id: 1, result: { content, id: new ExactNumber('9007199254740993') } });

test('the slices of a long result make up the same bytes, wherever a cut falls', () => {
  const text = '👋"\\\nx\uD83Dyz'.repeat(1_000_000);
  const message = responseOf({ text }, { text: 'short' }, null, { resource: { blob: 'A'.repeat(9e6) } });
  const slices = [...sliceResult(message.result, message)].map((slice) => Buffer.from(slice));
  expect(Math.max(...slices.map(({ length }) => length))).toBeLessThan(500_000);
  expect(Buffer.concat(slices).equals(Buffer.from(stringifyJson(message)))).toBe(true);
});

test('any other response is left whole', () => {
  expect(sliceResult(responseOf({ text: 'short' }).result)).toBeUndefined();
  expect(sliceResult(undefined, { id: 1, error: { code: 1 } })).toBeUndefined();
});
