import { basename } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import pg from 'pg';
import type { Schema } from '../engine.ts';
import { labelOf } from '../postgres/label.ts';
import { types } from '../postgres/values.ts';
import { BATCH_BYTES, quoted, selectAll } from './rows.ts';
import type { Row, Snapshot, Store, TableShape } from './store.ts';

const STAGE = 'sluice_restoring';
const MAX_CONNECT_MS = 10_000;

export class PostgresStore implements Store {
  readonly label: string;

  constructor(
    private readonly schemas: Schema[],
    private readonly url: string,
  ) {
    this.label = labelOf(url);
  }

  isInUse(): Promise<boolean> {
    const sql =
      'SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND application_name = ANY($1)';
    const names = this.schemas.map(({ name }) => `sluice-${name}`);
    return this.connected(async (client) => (await client.query(sql, [names])).rows.length > 0);
  }

  async missing(): Promise<string[]> {
    const tables = await this.connected((client) => tablesIn(client, null));
    return this.schemas.map(({ name }) => name).filter((name) => !tables.includes(`${name}_migrations`));
  }

  leftBehindMarks(): string[] {
    return [];
  }

  async snapshot(): Promise<Snapshot> {
    return new PostgresSnapshot(await this.connect());
  }

  async openStage(): Promise<string> {
    await this.dropStage();
    await this.connected((client) => client.query(`CREATE SCHEMA ${STAGE}`));
    const url = new URL(this.url);
    url.searchParams.set('options', `${url.searchParams.get('options') ?? ''} -c search_path=${STAGE}`);
    // So that nobody takes it for a running service.
    url.searchParams.set('application_name', 'sluice restore');
    return url.href;
  }

  async dropStage(): Promise<void> {
    await this.connected((client) => client.query(`DROP SCHEMA IF EXISTS ${STAGE} CASCADE`));
  }

  /** One transaction. Tables that are not Sluice's stay where they are. */
  swap(asideFolder: string): Promise<string | undefined> {
    const aside = `sluice_set_aside_${basename(asideFolder).replace(/\W/g, '').toLowerCase()}`;
    return this.connected(async (client) => {
      await client.query('BEGIN');
      const { rows } = await client.query<{ live: string }>('SELECT current_schema() AS live');
      const staged = await tablesIn(client, STAGE);
      const present = await tablesIn(client, null);
      const owners = this.schemas.filter(({ name }) => present.includes(`${name}_migrations`));
      const ours = present.filter((table) => owners.some(({ name }) => table.startsWith(`${name}_`)));
      if (ours.length > 0) await client.query(`CREATE SCHEMA ${aside}`);
      for (const table of ours) await client.query(`ALTER TABLE ${quoted(table)} SET SCHEMA ${aside}`);
      for (const table of staged)
        await client.query(`ALTER TABLE ${STAGE}.${quoted(table)} SET SCHEMA ${quoted(rows[0]!.live)}`);
      for (const schema of this.schemas) await handToRole(client, schema, staged);
      await client.query(`DROP SCHEMA ${STAGE}; COMMIT`);
      return ours.length > 0 ? `the schema ${aside} of ${this.label}` : undefined;
    });
  }

  private async connected<Result>(work: (client: pg.Client) => Promise<Result>): Promise<Result> {
    const client = await this.connect();
    return work(client).finally(() => client.end());
  }

  private async connect(): Promise<pg.Client> {
    const client = new pg.Client({
      connectionString: this.url,
      types,
      connectionTimeoutMillis: MAX_CONNECT_MS,
    });
    // The query that is under way, or the next one, reports it.
    client.on('error', () => {});
    await client.connect().catch(({ message, code }: NodeJS.ErrnoException) => {
      throw new SluiceError('invalid_setting', `Cannot open ${this.label}: ${message || code}`);
    });
    return client;
  }
}

class PostgresSnapshot implements Snapshot {
  constructor(private readonly client: pg.Client) {}

  async renew(): Promise<void> {
    await this.client.query('ROLLBACK');
    // The first query fixes the moment.
    await this.client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SELECT 1');
  }

  async tables({ name }: Schema): Promise<TableShape[]> {
    const sql = `SELECT table_name AS name, json_agg(column_name ORDER BY ordinal_position) AS columns
      FROM information_schema.columns
      WHERE table_schema = current_schema() AND starts_with(table_name, $1) AND is_generated = 'NEVER'
      GROUP BY table_name ORDER BY table_name`;
    return (await this.client.query<TableShape>(sql, [`${name}_`])).rows;
  }

  async *rows(_schema: Schema, table: TableShape): AsyncIterable<Row[]> {
    const size = table.columns.map((name) => `COALESCE(octet_length(${quoted(name)}::text), 0)`).join(' + ');
    const largest = await this.client.query<{ bytes: number | null }>(
      `SELECT MAX(${size}) AS bytes FROM ${quoted(table.name)}`,
    );
    const count = Math.ceil(BATCH_BYTES / (largest.rows[0]!.bytes || 1));
    await this.client.query(`DECLARE copying NO SCROLL CURSOR FOR ${selectAll(table)}`);
    for (;;) {
      const { rows } = await this.client.query<Row>({
        text: `FETCH ${count} FROM copying`,
        rowMode: 'array',
      });
      if (rows.length === 0) break;
      yield rows;
    }
    await this.client.query('CLOSE copying');
  }

  close(): Promise<void> {
    return this.client.end();
  }
}

/** Where `sluice provision` has given a service a role of its own in this database, its tables must be that role's. */
async function handToRole(
  client: pg.Client,
  { name, service = name }: Schema,
  tables: string[],
): Promise<void> {
  const role = `sluice_${service}`;
  const sql = `SELECT 1 FROM pg_roles
    WHERE rolname = $1 AND pg_has_role(oid, 'MEMBER') AND has_schema_privilege(oid, current_schema(), 'CREATE')`;
  if ((await client.query(sql, [role])).rows.length === 0) return;
  for (const table of tables.filter((each) => each.startsWith(`${name}_`)))
    await client.query(`ALTER TABLE ${quoted(table)} OWNER TO ${role}`);
}

/** Null stands for the schema that the services use. */
async function tablesIn(client: pg.Client, schema: string | null): Promise<string[]> {
  const sql = 'SELECT tablename FROM pg_tables WHERE schemaname = COALESCE($1, current_schema())';
  return (await client.query<{ tablename: string }>(sql, [schema])).rows.map(({ tablename }) => tablename);
}
