import { setImmediate as nextTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import type { AuditDigestRow } from './audit.row.ts';
import type { Chain } from './chain.ts';
import { Chains } from './chains.ts';
import { type Extent, extentOfLog, extentOfStretch, NOT_SUPERSEDED, stretchOf } from './stretches.ts';
import { type TalliedRecord, Tallies } from './tallies.ts';

const DIGESTS_PER_READ = 16;
const MAX_TURN_MS = 3;

interface Walk {
  order: 'newest' | 'oldest';
  /** The `seq` after which it begins, in that order. */
  after?: number;
  since?: string;
  until?: string;
}

interface Stretch extends Extent {
  /** False for the ends of the log, or of the walk. Only a whole stretch has its digest kept. */
  isWhole: boolean;
  isLast: boolean;
  /** False once its digest shows that it lies outside the period. */
  inPeriod: boolean;
  /** Undefined if it has no genuine digest. */
  tallies(): Tallies | undefined;
}

/** `tallies` is read only for a stretch in the period. */
type StoredDigest = Omit<AuditDigestRow, 'workspace' | 'tallies'> & { tallies: string | null };

/**
 * Digests spare a search or a summary the reading of each record. No call waits for one, and no answer depends on
 * one being there. A whole stretch never changes, so replicas that digest the same one need not agree on who does.
 */
@Injectable()
export class Digests {
  constructor(
    private readonly database: Database,
    private readonly chains: Chains,
  ) {}

  /** The log's stretches. Every few milliseconds, its user's included, it lets calls be served. */
  async *walk(workspace: string, { order, after, since, until }: Walk): AsyncGenerator<Stretch> {
    const chain = await this.chains.of(workspace);
    const log = await this.database.read((manager) => extentOfLog(manager, workspace));
    const step = order === 'newest' ? -1 : 1;
    if (after !== undefined && step < 0) log.high = Math.min(log.high, after - 1);
    if (after !== undefined && step > 0) log.low = Math.max(log.low, after + 1);
    if (log.low > log.high) return;
    const [first, last] = (step > 0 ? [log.low, log.high] : [log.high, log.low]).map(stretchOf) as [
      number,
      number,
    ];
    const period = [new Date(since ?? 0).toISOString(), new Date(until ?? '9999').toISOString()] as const;

    let stored: StoredDigest[] = [];
    let turnEnds = performance.now() + MAX_TURN_MS;
    for (let number = first; number !== last + step; number += step) {
      if (performance.now() > turnEnds)
        turnEnds = await nextTurn().then(() => performance.now() + MAX_TURN_MS);
      if ((number - first) % DIGESTS_PER_READ === 0) {
        const lowest = Math.min(number, number + step * (DIGESTS_PER_READ - 1));
        stored = await this.database.read((manager) => readDigests(manager, workspace, lowest, period));
      }
      const whole = extentOfStretch(number);
      const low = Math.max(whole.low, log.low);
      const high = Math.min(whole.high, log.high);
      const isWhole = low === whole.low && high === whole.high;
      const digest = stored.find(({ stretch }) => Number(stretch) === number);
      yield { low, high, isWhole, isLast: number === last, ...opened(isWhole ? digest : undefined, chain) };
    }
  }

  /** Counts a stretch's records, and keeps the digest of a whole one. */
  async make(workspace: string, { low, high, isWhole }: Stretch): Promise<Tallies> {
    const records = await this.database.read(
      (manager) => manager.sql<TalliedRecord[]>`
        SELECT "time", kind, agent, source, tool, target, outcome, "durationMs" FROM audit_records record
        WHERE workspace = ${workspace} AND seq BETWEEN ${low} AND ${high} AND ${() => NOT_SUPERSEDED}`,
    );
    const tallies = Tallies.of(records);
    if (isWhole) await this.keep(workspace, stretchOf(low), records, tallies.serialize());
    return tallies;
  }

  private async keep(
    workspace: string,
    stretch: number,
    records: TalliedRecord[],
    text: string,
  ): Promise<void> {
    const chain = await this.chains.of(workspace);
    // Clocks get set back, and differ between replicas, so the first record need not be the earliest.
    const times = records.map(({ time }) => time).sort();
    const [earliest = '', latest = ''] = [times[0], times.at(-1)];
    const spanSeal = chain.sealDigest(stretch, 'span', `${earliest} ${latest}`);
    const talliesSeal = chain.sealDigest(stretch, 'tallies', text);
    await this.database.write(
      (manager) => manager.sql`
        INSERT INTO audit_digests (workspace, stretch, earliest, latest, "spanSeal", "talliesSeal", tallies)
        VALUES (${workspace}, ${stretch}, ${earliest}, ${latest}, ${spanSeal}, ${talliesSeal}, ${text})
        ON CONFLICT (workspace, stretch) DO UPDATE SET earliest = excluded.earliest, latest = excluded.latest,
          "spanSeal" = excluded."spanSeal", "talliesSeal" = excluded."talliesSeal", tallies = excluded.tallies`,
    );
  }
}

function readDigests(
  manager: EntityManager,
  workspace: string,
  lowest: number,
  [since, until]: readonly [string, string],
): Promise<StoredDigest[]> {
  return manager.sql`
    SELECT stretch, earliest, latest, "spanSeal", "talliesSeal",
      CASE WHEN latest >= ${since} AND earliest < ${until} THEN tallies END AS tallies
    FROM audit_digests
    WHERE workspace = ${workspace} AND stretch BETWEEN ${lowest} AND ${lowest + DIGESTS_PER_READ - 1}`;
}

function opened(digest: StoredDigest | undefined, chain: Chain): Pick<Stretch, 'inPeriod' | 'tallies'> {
  const seal = (part: 'span' | 'tallies', text: string): string =>
    chain.sealDigest(Number(digest!.stretch), part, text);
  if (!digest || seal('span', `${digest.earliest} ${digest.latest}`) !== digest.spanSeal)
    return { inPeriod: true, tallies: () => undefined };
  const { tallies, talliesSeal } = digest;
  return {
    inPeriod: tallies !== null,
    tallies: () =>
      tallies !== null && seal('tallies', tallies) === talliesSeal ? Tallies.parse(tallies) : undefined,
  };
}
