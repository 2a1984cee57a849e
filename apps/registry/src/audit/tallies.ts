import type { AuditFilters, Outcome } from '@sluice/contracts';
import type { AuditRow } from './audit.row.ts';
import { rankOf } from './figures.ts';

export type TalliedRecord = Pick<
  AuditRow,
  'time' | 'kind' | 'agent' | 'source' | 'tool' | 'target' | 'outcome' | 'durationMs'
>;

/** What the filters and the figures ask of a record. */
interface Traits {
  /** Since 1970. */
  minute: number;
  agent: string | null;
  source: string | null;
  tool: string;
  outcome: Outcome;
  /** Of its duration. Null for what is no call, or has not ended. */
  rank: number | null;
}

const TRAITS = ['minute', 'agent', 'source', 'tool', 'outcome', 'rank'] as const;

/**
 * Records, counted by their traits. Each trait's values are listed once, and a tally holds their places in
 * those lists, so a million tallies are read without making an object for any.
 */
export class Tallies {
  readonly counts: Uint16Array;

  /** `lists` has each trait's values as JSON. `numbers` has a column for each trait, then the counts. */
  private constructor(
    private readonly lists: string[],
    private readonly numbers: Uint16Array,
  ) {
    this.counts = this.column(TRAITS.length);
  }

  static of(records: TalliedRecord[]): Tallies {
    const lists = TRAITS.map(() => new Map<unknown, number>());
    const tallies = new Map<string, number[]>();
    for (const record of records) {
      const traits = traitsOf(record);
      const places = lists.map((list, at) => {
        const value = traits[TRAITS[at]!];
        return list.get(value) ?? list.set(value, list.size).size - 1;
      });
      const key = String.fromCharCode(...places);
      const tally = tallies.get(key);
      if (tally) tally[TRAITS.length]!++;
      else tallies.set(key, [...places, 1]);
    }
    const numbers = new Uint16Array(tallies.size * (TRAITS.length + 1));
    [...tallies.values()].forEach((tally, row) =>
      tally.forEach((number, column) => (numbers[column * tallies.size + row] = number)),
    );
    return new Tallies(
      lists.map((list) => JSON.stringify([...list.keys()])),
      numbers,
    );
  }

  static parse(text: string): Tallies {
    const [numbers = '', ...lists] = text.split('\n');
    return new Tallies(lists, new Uint16Array(new Uint8Array(Buffer.from(numbers, 'base64')).buffer));
  }

  serialize(): string {
    return [Buffer.from(this.numbers.buffer).toString('base64'), ...this.lists].join('\n');
  }

  /** Parsed only when asked for: the tools' names would take longer than all the counting. */
  values<Trait extends keyof Traits>(trait: Trait): Traits[Trait][] {
    return JSON.parse(this.lists[TRAITS.indexOf(trait)]!) as Traits[Trait][];
  }

  /** For each tally, where its value is in `values(trait)`. */
  places(trait: keyof Traits): Uint16Array {
    return this.column(TRAITS.indexOf(trait));
  }

  /** The tallies that pass every filter but those of time. */
  matching(filters: AuditFilters): number[] {
    const tests: { places: Uint16Array; wanted: number }[] = [];
    for (const trait of ['agent', 'source', 'tool', 'outcome'] as const) {
      if (filters[trait] === undefined) continue;
      const wanted = this.values(trait).indexOf(filters[trait]);
      if (wanted === -1) return [];
      tests.push({ places: this.places(trait), wanted });
    }
    const found: number[] = [];
    for (let at = 0; at < this.counts.length; at++) {
      if (tests.every(({ places, wanted }) => places[at] === wanted)) found.push(at);
    }
    return found;
  }

  private column(index: number): Uint16Array {
    const length = this.numbers.length / (TRAITS.length + 1);
    return this.numbers.subarray(index * length, (index + 1) * length);
  }
}

function traitsOf({ time, kind, agent, source, tool, target, outcome, durationMs }: TalliedRecord): Traits {
  const isCall = agent !== null || kind !== 'operation';
  return {
    minute: Math.floor(Date.parse(time) / 60_000),
    // The agent filter also finds a person's decision, whose target is "ID for AGENT".
    agent: agent ?? /^[^ ]* for (.+)$/s.exec(target ?? '')?.[1] ?? null,
    source,
    tool,
    outcome,
    rank: isCall && durationMs !== null ? rankOf(durationMs) : null,
  };
}
