import type { Random } from './random.ts';

/** What tends to trouble any parser. */
const ODD = [
  ...Array.from(' \t\n\r\0\\"\'%/.-_0aA\ufeff\u2028\u00a0éİ漢😀'),
  '\r\n',
  '\ud800',
  '\u0301',
  '\u0301\u0316',
  '__proto__',
  'constructor',
];

export function tokenOf(tokens: string[], random: Random): string {
  return random.pick(random.below(4) === 0 ? ODD : tokens);
}

/** Up to three insertions, cuts and copies. */
export function mutate(given: string, tokens: string[], random: Random): string {
  let text = given;
  for (let left = random.below(4); left > 0; left--) {
    const at = random.below(text.length + 1);
    const from = random.below(text.length + 1);
    const piece = random.pick([tokenOf(tokens, random), text.slice(from, from + random.below(20)), '']);
    text = text.slice(0, at) + piece + text.slice(at + random.pick([0, 0, 1, random.below(8)]));
  }
  return text;
}

/** A JSON value of any shape, whose keys and texts are made of `tokens`. */
export function anyValue(tokens: string[], random: Random, depth: number = 2): unknown {
  const word = (): string => random.pick([tokenOf(tokens, random), random.text(tokens, 4)]);
  const inner = (): unknown => anyValue(tokens, random, depth - 1);
  const kind = random.below(depth > 0 ? 5 : 3);
  if (kind === 0) return random.pick([null, true, false, 0, -1, 1.5, 1e21, 5000]);
  if (kind === 3) return random.some(3, inner);
  return kind === 4 ? Object.fromEntries(random.some(3, () => [word(), inner()])) : word();
}

/** Changes, adds or removes one value somewhere, so that the input gets past the syntax. */
export function mutateValue(value: unknown, tokens: string[], random: Random): unknown {
  if (typeof value === 'string' && random.below(3) > 0) return mutate(value, tokens, random);
  if (typeof value !== 'object' || value === null || random.below(20) === 0) return anyValue(tokens, random);
  const entries: [string, unknown][] = Object.entries(value);
  const at = random.below(entries.length + 1);
  const chosen = entries[at];
  if (!chosen) entries.push([tokenOf(tokens, random), anyValue(tokens, random)]);
  else if (random.below(12) === 0) entries.splice(at, 1);
  else chosen[1] = mutateValue(chosen[1], tokens, random);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** One of `samples` as JSON, after up to four changes. */
export function variantOf(samples: unknown[], tokens: string[], random: Random): string {
  let value = random.pick(samples);
  for (let left = random.below(5); left > 0; left--) value = mutateValue(value, tokens, random);
  return JSON.stringify(value);
}
