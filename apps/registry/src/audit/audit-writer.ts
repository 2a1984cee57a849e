import { Injectable } from '@nestjs/common';
import type { AuditEntry } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { InFlight } from '@sluice/runtime';
import type { Driver } from 'typeorm';
import type { AuditHeadRow } from './audit.row.ts';
import { type Chain, CHAINED_COLUMNS, ORIGIN, type Position } from './chain.ts';
import { Chains } from './chains.ts';

const COLUMNS = [...CHAINED_COLUMNS, 'link'];
// Few distinct statements, so that each stays prepared.
const MAX_ROWS_PER_INSERT = 32;
const MAX_NAME_LENGTH = 256;
const MAX_GROUP = 1000;

interface Group {
  entries: AuditEntry[];
  committed: Promise<number>;
}

/** Appends to the log. Every call waits for this, so it uses plain SQL: a query builder costs more than the query. */
@Injectable()
export class AuditWriter {
  private statements: Statements | undefined;
  private readonly waiting = new InFlight<string, Group>();

  constructor(
    private readonly database: Database,
    private readonly chains: Chains,
  ) {}

  /** Resolves with the first entry's `seq`. Entries that wait for their turn share a transaction. */
  async append(workspace: string, entries: AuditEntry[]): Promise<number> {
    const chain = await this.chains.of(workspace);
    let group = this.waiting.get(workspace);
    if (!group || group.entries.length >= MAX_GROUP) group = this.openGroup(workspace, chain);
    const offset = group.entries.push(...entries) - entries.length;
    return (await group.committed) + offset;
  }

  private openGroup(workspace: string, chain: Chain): Group {
    const entries: AuditEntry[] = [];
    const close = (): void => {
      if (this.waiting.get(workspace) === group) this.waiting.take(workspace);
    };
    const group = { entries, committed: this.commit(workspace, chain, entries, close) };
    group.committed.catch(close);
    this.waiting.set(workspace, group);
    return group;
  }

  private commit(
    workspace: string,
    chain: Chain,
    entries: AuditEntry[],
    onTurn: () => void,
  ): Promise<number> {
    return this.database.write(async (manager) => {
      onTurn();
      const statements = (this.statements ??= statementsFor(manager.dataSource.driver));
      const [row] = await manager.query<AuditHeadRow[]>(statements.readHead, [workspace]);
      const head = row ? checkedHead(row, chain) : ORIGIN;
      const time = new Date().toISOString();
      let { seq, link } = head;
      for (let start = 0; start < entries.length; start += MAX_ROWS_PER_INSERT) {
        const some = entries.slice(start, start + MAX_ROWS_PER_INSERT);
        const parameters: unknown[] = [];
        for (const entry of some) {
          const values = [workspace, ++seq, time, ...valuesOf(entry, chain)];
          link = chain.link(link, values);
          parameters.push(...values, link);
        }
        await manager.query(statements.inserts[some.length - 1]!, parameters);
      }
      const seal = chain.sealHead({ seq, link });
      await manager.query(statements.saveHead, [workspace, seq, link, seal]);
      return head.seq + 1;
    });
  }
}

interface Statements {
  readHead: string;
  saveHead: string;
  /** For one row, two rows and so on. */
  inserts: string[];
}

function statementsFor(driver: Driver): Statements {
  const tuple = (length: number, first: number = 0): string =>
    `(${Array.from({ length }, (_value, at) => driver.createParameter('', first + at)).join()})`;
  const rows = Array.from({ length: MAX_ROWS_PER_INSERT }, (_row, at) =>
    tuple(COLUMNS.length, at * COLUMNS.length),
  );
  const insert = `INSERT INTO audit_records (${COLUMNS.map((column) => driver.escape(column)).join()}) VALUES`;
  return {
    readHead: `SELECT seq, link, seal FROM audit_heads WHERE workspace = ${tuple(1)}`,
    saveHead: `INSERT INTO audit_heads (workspace, seq, link, seal) VALUES ${tuple(4)}
      ON CONFLICT (workspace) DO UPDATE SET seq = excluded.seq, link = excluded.link, seal = excluded.seal`,
    inserts: rows.map((_row, at) => `${insert} ${rows.slice(0, at + 1).join()}`),
  };
}

function checkedHead(row: AuditHeadRow, chain: Chain): Position {
  const seq = Number(row.seq);
  // Sealing a forged head anew would hide the forgery. This way the next record shows it for good.
  return { seq, link: chain.sealHead(row) === row.seal ? row.link : 'forged' };
}

/** In the order of `CHAINED_COLUMNS`, after the time. */
function valuesOf(entry: AuditEntry, chain: Chain): unknown[] {
  const { kind, agent, person, credentialId, source, tool, target, outcome, code, durationMs, completes } =
    entry;
  const argumentsHash = chain.hashArguments(entry.argumentsDigest);
  return [
    kind,
    agent,
    person,
    credentialId,
    source,
    storable(tool),
    entry.endpoint ?? null,
    target && storable(target),
    outcome,
    code,
    durationMs,
    argumentsHash,
    completes,
  ];
}

/** Callers choose some names. The chain must cover the text as the database will give it back. */
function storable(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH).toWellFormed().replaceAll('\0', '\uFFFD');
}
