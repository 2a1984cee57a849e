import type { EntityManager } from 'typeorm';
import { AuditBaseRow, type AuditRow } from './audit.row.ts';
import { type Chain, CHAINED_COLUMNS, ORIGIN, type Position } from './chain.ts';

const RECORDS_PER_STEP = 1000;

export interface Base extends Position {
  keepSeconds: number | null;
  genuine: boolean;
}

interface CheckedRecord extends Position {
  time: string;
  fault: string | undefined;
}

export async function readBase(manager: EntityManager, chain: Chain, workspace: string): Promise<Base> {
  const row = await manager.findOneBy(AuditBaseRow, { workspace });
  if (!row) return { ...ORIGIN, keepSeconds: null, genuine: true };
  const keepSeconds = row.keepSeconds && Number(row.keepSeconds);
  return { seq: Number(row.seq), link: row.link, keepSeconds, genuine: chain.sealBase(row) === row.seal };
}

/** The next few records after `from`, each checked against the one before it. */
export async function checkNext(
  manager: EntityManager,
  chain: Chain,
  workspace: string,
  from: Position,
): Promise<CheckedRecord[]> {
  const rows = await manager.sql<AuditRow[]>`
    SELECT * FROM audit_records WHERE workspace = ${workspace} AND seq > ${from.seq} ORDER BY seq LIMIT ${RECORDS_PER_STEP}`;
  return rows.map((row, index) => {
    const { seq, link, time } = row;
    return { seq, link, time, fault: faultOf(row, rows[index - 1] ?? from, chain) };
  });
}

export function describeGap(first: number, last: number): string {
  return first === last ? `Record ${first} was removed.` : `Records ${first} to ${last} were removed.`;
}

function faultOf(row: AuditRow, previous: Position, chain: Chain): string | undefined {
  if (row.seq !== previous.seq + 1) return describeGap(previous.seq + 1, row.seq - 1);
  const link = chain.link(
    previous.link,
    CHAINED_COLUMNS.map((column) => row[column]),
  );
  return link === row.link
    ? undefined
    : `Record ${row.seq} was altered, or records just before it were removed.`;
}
