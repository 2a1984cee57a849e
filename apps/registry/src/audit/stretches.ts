import type { EntityManager } from 'typeorm';
import { AuditRow } from './audit.row.ts';

// The log is read a stretch at a time. Stored digests depend on this length, and hold counts of 16 bits.
const LENGTH = 2000;

/**
 * A write has two records. Once the second exists it stands for both. For NOT EXISTS, PostgreSQL would hash the
 * whole log.
 */
export const NOT_SUPERSEDED = `(record.outcome <> 'started' OR 0 = (
  SELECT COUNT(*) FROM audit_records ending WHERE ending.workspace = record.workspace AND ending.completes = record.seq))`;

/** The records from `low` to `high`, both included. */
export interface Extent {
  low: number;
  high: number;
}

export function stretchOf(seq: number): number {
  return Math.floor((seq - 1) / LENGTH);
}

export function extentOfStretch(stretch: number): Extent {
  return { low: stretch * LENGTH + 1, high: (stretch + 1) * LENGTH };
}

/** An empty log has a `low` above its `high`. */
export async function extentOfLog(manager: EntityManager, workspace: string): Promise<Extent> {
  const edge = async (seq: 'ASC' | 'DESC'): Promise<number | undefined> =>
    (await manager.findOne(AuditRow, { where: { workspace }, order: { seq } }))?.seq;
  return { low: Number((await edge('ASC')) ?? 1), high: Number((await edge('DESC')) ?? 0) };
}
