import fc from 'fast-check';
import { safeJson, safeLine, safeText } from './safe-text.ts';

const hostile = fc.string({
  unit: fc.constantFrom(...'\x1b\x9b\x9d\x07\b\r\n\x7f\u202e[]\\;0m"aé'.split('')),
  maxLength: 30,
});

test.each([
  ['colours', '\x1b[31mred\x1b[0m', 'red'],
  ['a window title', 'a\x1b]0;a new title\x07b', 'ab'],
  ['a link', '\x1b]8;;https://example.com\x1b\\text\x1b]8;;\x1b\\', 'text'],
  ['overwriting', 'no\r\b\byes', 'noyes'],
  ['reversed text', 'a\u202eb', 'ab'],
])('%s cannot reach the terminal', (_kind, text, expected) => {
  expect(safeText(text)).toBe(expected);
});

test('ordinary text is unchanged', () => {
  const text = 'größe\t日本語 👩‍💻\n[0m]';
  expect(safeText(text)).toBe(text);
});

test('a line holds no control character, whatever the input', () => {
  fc.assert(
    fc.property(hostile, (text) => !/[\p{Cc}\u202e]/u.test(safeLine(text))),
    { seed: 1 },
  );
});

test('JSON keeps its value while holding no control character', () => {
  fc.assert(
    fc.property(hostile, (text) => JSON.parse(safeJson(text)) === text && !/\p{Cc}/u.test(safeJson(text))),
    { seed: 1 },
  );
});
