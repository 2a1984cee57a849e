import { createHash } from 'node:crypto';

/** The same seed gives the same choices. */
export class Random {
  private bytes = Buffer.alloc(0);
  private used = 0;
  private blocks = 0;

  constructor(private readonly seed: string) {}

  below(bound: number): number {
    if (this.used === this.bytes.length) {
      this.bytes = createHash('shake256', { outputLength: 512 })
        .update(`${this.blocks++} ${this.seed}`)
        .digest();
      this.used = 0;
    }
    this.used += 4;
    return this.bytes.readUInt32LE(this.used - 4) % bound;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)]!;
  }

  /** From none to `most` of what `make` gives. */
  some<Item>(most: number, make: () => Item): Item[] {
    return Array.from({ length: this.below(most + 1) }, make);
  }

  /** Up to `most` tokens in a row. */
  text(tokens: readonly string[], most: number): string {
    return this.some(most, () => this.pick(tokens)).join('');
  }
}
