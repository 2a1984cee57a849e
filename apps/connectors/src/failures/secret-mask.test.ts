import fc from 'fast-check';
import { StderrTail } from '../mcp/stdio/stderr-tail.ts';
import { SecretMask } from './secret-mask.ts';

const SEEDED = { seed: 1, numRuns: 200 };
const secret = fc.stringMatching(/^[A-Z]{4,30}$/);

test('no part of a secret is left, wherever a stderr tail is cut', () => {
  const property = fc.property(
    secret,
    fc.integer({ min: 3950, max: 4070 }),
    fc.nat(30),
    (value, after, cut) => {
      const tail = new StderrTail(new SecretMask([value]));
      for (const chunk of ['.'.repeat(99), value.slice(0, cut), value.slice(cut), '.'.repeat(after)])
        tail.push(chunk);
      expect(tail.read()).toMatch(/^\.*(\[secret\])?\.{3950,}$/);
    },
  );
  fc.assert(property, SEEDED);
});

test('no part of a secret is left, wherever an excerpt is cut', () => {
  const property = fc.property(secret, fc.integer({ min: 250, max: 350 }), (value, before) => {
    expect(new SecretMask([value]).excerpt('.'.repeat(before) + value + '.'.repeat(99))).toMatch(
      /^\.{250,}(\[secret\])?\.*$/,
    );
  });
  fc.assert(property, SEEDED);
});

test('a secret is masked in the forms in which programs repeat it', () => {
  const mask = new SecretMask(['Bearer a/b"c', 'postgres://app:hunter2@db/main', '1']);
  expect(mask.text('a/b"c a%2Fb%22c a/b\\"c hunter2 exit 1')).toBe(
    '[secret] [secret] [secret] [secret] exit 1',
  );
  expect(mask.json({ hunter2: ['is hunter2', 2, null] })).toEqual({ '[secret]': ['is [secret]', 2, null] });
});
