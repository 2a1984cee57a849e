import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanUp, describeWithPostgres, startPostgres, temporaryFolder } from '@sluice/testing';
import { Table } from 'typeorm';
import { columns, Database, defineMigration, StagedSchema, storeAt } from '../index.ts';

const create = defineMigration('Create1798848000000', async (runner) => {
  const shape = columns({ text: 'text key', size: 'bigint?', flag: 'boolean' });
  await runner.createTable(new Table({ name: 'test_notes', columns: shape }));
  await runner.query(`INSERT INTO test_notes VALUES ('seeded', 0, true)`);
});
const rename = defineMigration('Rename1798848000001', (runner) =>
  runner.query('ALTER TABLE test_notes RENAME size TO bytes'),
);
const OLD = { name: 'test', entities: [], migrations: [create] };
const NEW = { ...OLD, migrations: [create, rename] };
const ROWS = [
  ['large'.padEnd(600, 'é'), 2 ** 50, 1],
  ['odd \0 \x01 \u2028 😀', null, 0],
  ...Array.from({ length: 3000 }, (_value, n) => [`row ${n}`.padEnd(200), n, n % 2]),
];
const TABLE = { name: 'test_notes', columns: ['text', 'size', 'flag'] };

const opened = [];
const open = async (schema, location) => opened[opened.push(await Database.open(schema, location)) - 1];

async function replace(store, schema, batches) {
  const staged = await StagedSchema.open(schema, ['Create1798848000000'], await store.openStage());
  await staged.clear(TABLE);
  for await (const rows of batches) await staged.add(TABLE, rows);
  await staged.finish();
  await staged.close();
  return store.swap(temporaryFolder());
}

async function rowsIn(snapshot, table = TABLE) {
  const batches = [];
  for await (const rows of snapshot.rows(OLD, table)) batches.push(rows);
  return batches;
}

const sorted = (rows) =>
  rows
    .map(([text, size, flag]) => JSON.stringify([text, size, Number(flag)]))
    .sort((a, b) => (a < b ? -1 : 1));

afterEach(() => Promise.all(opened.splice(0).map((database) => database.onApplicationShutdown())));
afterAll(cleanUp);

function onEither(emptyPlace) {
  test('rows come back as they were, a few at a time, whatever is written meanwhile', async () => {
    const place = await emptyPlace();
    const store = await storeAt([OLD], place);
    expect(await store.missing()).toEqual(['test']);
    expect(await replace(store, OLD, [ROWS])).toBeUndefined();
    expect(await store.isInUse()).toBe(false);

    const database = await open(OLD, place);
    expect(await store.isInUse()).toBe(true);
    const snapshot = await store.snapshot();
    await snapshot.renew();
    await database.write((manager) => manager.query('DELETE FROM test_notes'));
    await database.dropOldPages();
    expect(await snapshot.tables(OLD)).toContainEqual(TABLE);
    const batches = await rowsIn(snapshot);
    expect(batches.length).toBeGreaterThan(1);
    expect(sorted(batches.flat())).toEqual(sorted(ROWS));
    await snapshot.renew();
    expect(await rowsIn(snapshot)).toEqual([]);
    await snapshot.close();
  });

  test("an earlier release's rows go through the later migrations, and what derives from them is rebuilt", async () => {
    const place = await emptyPlace();
    await (await Database.open(NEW, place)).onApplicationShutdown();
    const rebuild = (write) => write((manager) => manager.query('UPDATE test_notes SET bytes = bytes + 1'));
    const schema = { ...NEW, derived: { tables: [], rebuild } };
    expect(await replace(await storeAt([schema], place), schema, [[['old', 7, true]]])).toBeDefined();
    const database = await open(NEW, place);
    const rows = await database.read((manager) => manager.query('SELECT text, bytes FROM test_notes'));
    expect(rows).toEqual([{ text: 'old', bytes: 8 }]);
  });
}

describe('on SQLite', () => onEither(temporaryFolder));

describeWithPostgres('on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  onEither(async () => {
    await postgres.query('DROP TABLE IF EXISTS test_notes, test_migrations');
    return postgres.url;
  });
});
