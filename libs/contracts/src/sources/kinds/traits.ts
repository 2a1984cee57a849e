import type { ConfigValue } from '../config-values.ts';

/** A value in a config, under a label for a person. */
export type Fact = [label: string, value: ConfigValue];

/** All that differs between the kinds of source, outside connectors. */
export interface Traits {
  /** The block that decides what runs, is read or is contacted. Trust covers all of it. */
  block: object;
  /** Where its secrets go. The vault opens a secret only for the destination it was stored with. */
  destination: string;
  /** Set for a source that is reached over HTTP. */
  remote?: { url: string; allowPrivateNetworkHttp: boolean };
  isProcess: boolean;
  /** Set for what lives on one machine: a local process or a folder. */
  runner?: string;
  usesOAuth: boolean;
  /** Each place that can refer to a secret. */
  places: Fact[];
  /** What trusting it lets happen, in a sentence. */
  effect: string;
  /** What a reviewer must see, the places included. */
  facts: Fact[];
}

export function factsNamed(noun: string, values: Record<string, ConfigValue> = {}): Fact[] {
  return Object.entries(values).map(([name, value]) => [`${noun} ${name}`, value]);
}

/** Leaves out what is not set. */
export function factsOf(values: Record<string, string | false | undefined>): Fact[] {
  return Object.entries(values).flatMap(([label, value]): Fact[] => (value ? [[label, value]] : []));
}
