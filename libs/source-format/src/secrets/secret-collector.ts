import {
  literalsIn,
  referenceTo,
  secretNamesIn,
  secretNamesOf,
  type Secrets,
  type SourceConfig,
} from '@sluice/contracts';
import { exposedPartsOf, type Replace } from './map-candidates.ts';

/** Gathers the values that leave a config, each under a name of its own. */
export class SecretCollector {
  private readonly values: Map<string, string>;
  private readonly names: Set<string>;
  /** The last number that each name was given. */
  private readonly copies = new Map<string, number>();

  constructor(config: SourceConfig, given: Secrets = {}) {
    this.values = new Map(Object.entries(given));
    this.names = new Set([...secretNamesOf(config), ...this.values.keys()]);
  }

  get secrets(): Secrets {
    return Object.fromEntries(this.values);
  }

  /** A reference to a new secret. Without a value, a person has to enter one. */
  add(wish: string, value?: string): string {
    const base = wish.replace(/[^\w.-]/g, '_').slice(0, 180);
    let name = base;
    let copy = this.copies.get(base) ?? 1;
    while (this.names.has(name)) name = `${base}.${++copy}`;
    this.copies.set(base, copy);
    this.names.add(name);
    if (value !== undefined) this.values.set(name, value);
    return referenceTo(name);
  }

  /** Takes every part of a value that could be a secret. */
  readonly hide: Replace = (wish, value) => {
    const exposed = new Set(exposedPartsOf(value));
    const references = secretNamesIn(value).map(referenceTo);
    return literalsIn(value)
      .map((text, index) => (exposed.has(text) ? this.add(wish, text) : text) + (references[index] ?? ''))
      .join('');
  };
}
