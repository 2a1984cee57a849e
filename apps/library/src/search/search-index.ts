import { setImmediate as yieldTurn } from 'node:timers/promises';
import type { Database } from '@sluice/database';
import type { EntityManager, QueryRunner } from 'typeorm';

/** A row's id is its version's id times this, plus its place among the file's rows. */
const ROWS_PER_FILE = 65_536;
const PAGES_PER_MERGE = 64;

function isPostgres({ dataSource }: EntityManager): boolean {
  return dataSource.options.type === 'postgres';
}

/** Only which terms a row has is kept. It ranks nothing: a database's ranking draws on files that are hidden. */
export async function createIndex(runner: QueryRunner): Promise<void> {
  if (isPostgres(runner.manager)) {
    await runner.query('CREATE TABLE library_terms (rowid bigint PRIMARY KEY, terms tsvector NOT NULL)');
    // Every search reads the whole list of pending entries.
    await runner.query(
      'CREATE INDEX library_terms_by_term ON library_terms USING gin (terms) WITH (gin_pending_list_limit = 256)',
    );
  } else {
    await runner.query(`CREATE VIRTUAL TABLE library_terms
      USING fts5(terms, content = '', contentless_delete = 1, detail = none, tokenize = 'ascii')`);
    // Each write adds a segment and removes a row. Merging later than by default saves writes much of their work.
    await runner.query(
      "INSERT INTO library_terms (library_terms, rank) VALUES ('automerge', 8), ('deletemerge', 50)",
    );
  }
}

// The casts are for SQLite, whose driver binds every number as a float, which FTS5 takes for no row's id.

export async function addToIndex(manager: EntityManager, versionId: number, rows: string[]): Promise<void> {
  for (const [at, terms] of rows.entries()) {
    const id = versionId * ROWS_PER_FILE + at;
    if (at > 0) await yieldTurn();
    await (isPostgres(manager)
      ? manager.sql`INSERT INTO library_terms VALUES (${id}, array_to_tsvector(string_to_array(${terms}, ' ')))`
      : manager.sql`INSERT INTO library_terms (rowid, terms) VALUES (CAST(${id} AS bigint), ${terms})`);
  }
}

export async function removeFromIndex(manager: EntityManager, versionId: number): Promise<void> {
  const first = versionId * ROWS_PER_FILE;
  await manager.sql`DELETE FROM library_terms
    WHERE rowid BETWEEN CAST(${first} AS bigint) AND CAST(${first + ROWS_PER_FILE - 1} AS bigint)`;
}

/** The versions, newest first, that have a row with all of `terms`, and one term of each of `choices`. */
export async function findInIndex(
  manager: EntityManager,
  terms: string[],
  choices: string[][],
  limit: number,
): Promise<number[]> {
  // A term holds no ASCII but letters and digits, so quotes are enough.
  const [quote, and, or] = isPostgres(manager) ? ["'", ' & ', ' | '] : ['"', ' AND ', ' OR '];
  const quoted = (term: string): string => quote + term + quote;
  const query = [...terms.map(quoted), ...choices.map((choice) => `(${choice.map(quoted).join(or)})`)].join(
    and,
  );
  const rows = await (isPostgres(manager)
    ? manager.sql<{ rowid: number }[]>`
        SELECT rowid FROM library_terms WHERE terms @@ ${query}::tsquery ORDER BY rowid DESC LIMIT ${limit}`
    : manager.sql<{ rowid: number }[]>`
        SELECT rowid FROM library_terms WHERE library_terms MATCH ${query} ORDER BY rowid DESC LIMIT ${limit}`);
  return rows.map(({ rowid }) => Math.floor(rowid / ROWS_PER_FILE));
}

/** FTS5 keeps a removed row's terms until it merges them away. This does so in steps, with other work between. */
export async function dropRemovedTerms(database: Database): Promise<void> {
  const step = async (manager: EntityManager, pages: number): Promise<boolean> => {
    if (isPostgres(manager)) return false;
    const changes = async (): Promise<number> =>
      (await manager.sql<[{ total: number }]>`SELECT total_changes() AS total`)[0].total;
    const before = await changes();
    await manager.sql`INSERT INTO library_terms (library_terms, rank) VALUES ('merge', CAST(${pages} AS bigint))`;
    return (await changes()) - before > 1;
  };
  // A negative count starts a merge of the whole index.
  for (let sign = -1; await database.write((manager) => step(manager, sign * PAGES_PER_MERGE)); sign = 1)
    await yieldTurn();
}
