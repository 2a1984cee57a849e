import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { readTree } from './files.ts';
import type { Sluice } from './sluice.ts';

type Row = Record<string, unknown>;

/**
 * Runs SQL on the tables of `schema`, behind Sluice's back. A lone SELECT gives its rows. PostgreSQL needs quotes
 * around a name that has capitals.
 */
export async function runSql({ home, team }: Sluice, schema: string, sql: string): Promise<Row[]> {
  if (team) return team.postgres.query<Row>(sql);
  const database = new Sqlite(join(home, 'data', `${schema}.sqlite`));
  try {
    if (sql.startsWith('SELECT')) return database.prepare<[], Row>(sql).all();
    database.exec(sql);
    return [];
  } finally {
    database.close();
  }
}

/** All that Sluice keeps, by its place: each file in the home and, for a team, the rows of each table. */
export async function readStored({ home, team }: Sluice): Promise<Record<string, string>> {
  const stored = readTree(home);
  if (!team) return stored;
  const { postgres } = team;
  const tables = await postgres.query<{ name: string }>('SELECT relname AS name FROM pg_stat_user_tables');
  const everyRow = tables.map(({ name }) => `SELECT '${name}' AS name, row_to_json(t) AS row FROM ${name} t`);
  for (const { name, row } of await postgres.query<{ name: string; row: Row }>(everyRow.join(' UNION ALL ')))
    stored[name] = `${stored[name] ?? ''}${Object.values(row).join()}\n`;
  return stored;
}

/** Makes every append to the audit log fail, until the function that it gives is called. */
export async function refuseAuditRecords(sluice: Sluice): Promise<() => Promise<unknown>> {
  const [harm, mend] = sluice.team
    ? [
        'ALTER TABLE audit_records ADD CONSTRAINT broken CHECK (false) NOT VALID',
        'ALTER TABLE audit_records DROP CONSTRAINT broken',
      ]
    : [
        "CREATE TRIGGER broken BEFORE INSERT ON audit_records BEGIN SELECT RAISE(ABORT, 'disk full'); END",
        'DROP TRIGGER broken',
      ];
  await runSql(sluice, 'audit', harm);
  return () => runSql(sluice, 'audit', mend);
}

/** Holds a lock that keeps Sluice from appending to the audit log, until the function that it gives is called. */
export async function lockAuditLog({ home, team }: Sluice): Promise<() => unknown> {
  if (!team) {
    const database = new Sqlite(join(home, 'data', 'audit.sqlite')).exec('BEGIN EXCLUSIVE');
    return () => database.close();
  }
  const client = await team.postgres.connect();
  await client.query('BEGIN; LOCK audit_records IN EXCLUSIVE MODE');
  return () => client.end();
}
