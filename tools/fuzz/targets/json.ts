import assert from 'node:assert/strict';
import { type JsonObject, isJsonObject, parseJson, SluiceError, stringifyJson } from '@sluice/contracts';
import { getNodeValue } from 'jsonc-parser';
import { JsonFile } from '../../../libs/source-format/src/json/json-file.ts';
import { rewrite } from '../../../libs/source-format/src/json/rewrite.ts';
import { mutateValue } from '../mutate.ts';
import type { Random } from '../random.ts';
import type { Target } from '../target.ts';

const TOKENS = [
  ...Array.from('{}[],:"\\-+.eE019 '),
  'null',
  '\\"',
  '\\u0041',
  '9007199254740993',
  '1e999',
  '"a":',
];
const DIGITS = ['0', '1', '9', '000000', '123456789', '9007199254740993'];
const KEYS = ['a', 'b', 'c', 'A', 'a_b', '__proto__', '1e999', '', '\\"', '\\\\', '//'];
const GAPS = ['', '', ' ', '\n', '\n  ', '\r\n\t', '/*,*/', ' // ,"\n', '\n  // }\n  '];
const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|(-?\d+)(?:\.(\d+))?(?:e([-+]?\d+))?/gi;

function numberText(random: Random): string {
  const digits = (): string => random.pick(DIGITS) + random.text(DIGITS, 2);
  const exponent = `${random.pick(['e', 'E+', 'e-'])}${random.pick([1, 22, 308, 323, 400])}`;
  return `${random.pick(['', '-'])}${BigInt(digits())}${random.pick(['', `.${digits()}`])}${random.pick(['', '', exponent])}`;
}

/** With `gaps`, it has comments and trailing commas. */
function jsonText(random: Random, depth: number, gaps?: string[], kind: number = random.below(5)): string {
  const gap = (): string => random.pick(gaps ?? ['', ' ']);
  if (kind === 0) return numberText(random);
  if (kind < 3 || depth === 0) return random.pick(['null', 'true', `"${random.text(KEYS, 3)}"`]);
  const value = (): string => gap() + jsonText(random, depth - 1, gaps) + gap();
  const keys = new Set(random.some(4, () => random.pick(KEYS)));
  const members = [...keys].map((key) => (kind === 3 ? value() : `${gap()}"${key}"${gap()}:${value()}`));
  const inside = members.join(',') + (gaps && keys.size > 0 ? random.pick(['', ',']) : '') + gap();
  return kind === 3 ? `[${inside}]` : `{${inside}}`;
}

/** Reads each number as its exact value in one spelling, with no double in between. */
function withExactValues(text: string): unknown {
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (match, whole?: string, fraction: string = '', exponent: string = '0') => {
      if (whole === undefined) return match;
      const [, digits, zeros] = /^(.*?)(0*)$/.exec(String(BigInt(whole + fraction)))!;
      return digits ? `"#${digits}e${BigInt(exponent) + BigInt(zeros!.length - fraction.length)}"` : '0';
    }),
  );
}

export const exactJson: Target = {
  name: 'exact-json',
  tokens: TOKENS,
  generate: (random) => jsonText(random, 3),
  parse: (text) => stringifyJson(parseJson(text, 128)),
  check(text) {
    try {
      JSON.parse(text);
    } catch {
      return assert.throws(() => parseJson(text), SluiceError, 'It takes what JSON.parse refuses');
    }
    assert.doesNotThrow(() => parseJson(text, 128));
    assert.deepEqual(withExactValues(stringifyJson(parseJson(text))), withExactValues(text));
  },
};

function valueOf(text: string): JsonObject {
  return JSON.parse(JSON.stringify(getNodeValue(new JsonFile(text, '').root))) as JsonObject;
}

export const splicer: Target = {
  name: 'splicer',
  tokens: [...TOKENS, ...GAPS],
  generate: (random) => jsonText(random, 3, GAPS, 4),
  parse: (text) => rewrite(text, valueOf(text), { added: true }),
  check(text, random) {
    const before = valueOf(text);
    const after = mutateValue(mutateValue(before, KEYS, random), KEYS, random);
    if (!isJsonObject(after)) return;
    assert.equal(rewrite(text, before, before), text);
    const written = rewrite(text, before, after);
    assert.doesNotThrow(() => valueOf(written), `\n${JSON.stringify(written)}`);
    assert.deepEqual(valueOf(written), after);
  },
};
