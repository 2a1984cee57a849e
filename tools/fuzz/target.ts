import type { Random } from './random.ts';

/** A parser, with what it is fed and what must hold of it. */
export interface Target {
  name: string;
  /** The pieces of its language, which mutations insert. */
  tokens: string[];
  /** An input that is well formed, or nearly so. */
  generate(random: Random): string;
  /** The product's work alone, which is timed. It may throw only a refusal. */
  parse(text: string): unknown;
  /** Parses too, and throws if the result is wrong. */
  check(text: string, random: Random): unknown;
  /** The product's own errors. Default: `SluiceError`. */
  refusal?: new (...given: never[]) => Error;
  /** Where the product lets no longer input through. */
  maxChars?: number;
}
