import { Injectable } from '@nestjs/common';
import type { AuditRecord, Caller, InputOf, listAudit, Page } from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { AuditRow } from './audit.row.ts';
import { Digests } from './digests.ts';
import { NOT_SUPERSEDED } from './stretches.ts';

// A person's decision has the target "ID for AGENT". LIKE would read a name's underscore as a wildcard.
// Counting the spaces tells the agent "notes for ada" from "ada".
const BY_OR_FOR_AGENT = `(record.agent = :agent OR (record.agent IS NULL AND
  SUBSTR(record.target, LENGTH(record.target) - LENGTH(:agent) - 4) = ' for ' || :agent AND
  LENGTH(record.target) - LENGTH(REPLACE(record.target, ' ', '')) = :spaces))`;

const MAX_SEARCH_MS = 2000;

type Query = InputOf<typeof listAudit>['input'];

@Injectable()
export class AuditReader {
  constructor(
    private readonly database: Database,
    private readonly digests: Digests,
  ) {}

  /** A filter may match little, so the records of a stretch are read only if its digest does not rule it out. */
  async list({ workspace }: Caller, query: Query): Promise<Page<AuditRecord>> {
    const { cursor, limit, order } = query;
    const byName = (query.agent ?? query.source ?? query.tool ?? query.outcome) !== undefined;
    const after = cursor === undefined ? undefined : Number(cursor);
    const stopAt = performance.now() + MAX_SEARCH_MS;
    const items: AuditRecord[] = [];
    for await (const stretch of this.digests.walk(workspace, { ...query, after })) {
      const { low, high } = stretch;
      if (stretch.inPeriod && !(byName && stretch.tallies()?.matching(query).length === 0)) {
        const room = limit - items.length;
        const rows = await this.database.read((manager) =>
          search(manager, workspace, query, { low, high, room }),
        );
        items.push(...rows.map(recordOf));
      }
      const end = order === 'newest' ? low : high;
      const reached = items.length === limit ? items.at(-1)!.seq : end;
      if (stretch.isLast && reached === end) break;
      if (items.length === limit || performance.now() > stopAt) return { items, nextCursor: String(reached) };
    }
    return { items };
  }
}

function search(
  manager: EntityManager,
  workspace: string,
  query: Query,
  { low, high, room }: { low: number; high: number; room: number },
): Promise<AuditRow[]> {
  const builder = manager
    .createQueryBuilder(AuditRow, 'record')
    .where({ workspace })
    .andWhere('record.seq BETWEEN :low AND :high', { low, high })
    .andWhere(NOT_SUPERSEDED);
  for (const field of ['source', 'tool', 'outcome'] as const) {
    if (query[field] !== undefined) builder.andWhere({ [field]: query[field] });
  }
  if (query.agent !== undefined)
    builder.andWhere(BY_OR_FOR_AGENT, { agent: query.agent, spaces: query.agent.split(' ').length + 1 });
  if (query.since) builder.andWhere('record.time >= :since', { since: new Date(query.since).toISOString() });
  if (query.until) builder.andWhere('record.time < :until', { until: new Date(query.until).toISOString() });
  return builder
    .orderBy('record.seq', query.order === 'newest' ? 'DESC' : 'ASC')
    .limit(room)
    .getMany();
}

function recordOf(row: AuditRow): AuditRecord {
  return {
    seq: Number(row.seq),
    time: row.time,
    kind: row.kind,
    agent: row.agent,
    person: row.person,
    credentialId: row.credentialId,
    source: row.source,
    tool: row.tool,
    endpoint: row.endpoint,
    target: row.target,
    outcome: row.outcome,
    code: row.code,
    durationMs: row.durationMs,
    argumentsHash: row.argumentsHash,
  };
}
