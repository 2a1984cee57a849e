import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanUp, describeWithPostgres, startPostgres, temporaryFolder } from '@sluice/testing';
import { Table } from 'typeorm';
import { add, closeAll, createNotes, Note, open, textsIn } from '../fixtures/notes.ts';
import { columns } from './columns.ts';
import { defineMigration } from './migration.ts';

const addFirstNote = defineMigration('AddFirstNote1798848000001', (runner) =>
  runner.query(`INSERT INTO notes VALUES ('first', 1)`),
);

afterEach(closeAll);
afterAll(cleanUp);

function onEither(emptyPlace) {
  test("a finished insert survives the rollback of someone else's open transaction", async () => {
    const database = await open(await emptyPlace());
    const failing = database.write(async (manager) => {
      await manager.save(Note, { text: 'undone', size: 0 });
      await sleep(30);
      throw new Error('changed my mind');
    });
    await sleep(10);
    const seenMeanwhile = textsIn(database);
    const kept = add(database, 'kept');

    await expect(failing).rejects.toThrow('changed my mind');
    await kept;
    expect(await seenMeanwhile).not.toContain('undone');
    expect(await textsIn(database)).toEqual(['kept']);
  });

  test('each migration runs once, and data from a newer release is refused', async () => {
    const place = await emptyPlace();
    await open(place);
    await open(place, [createNotes, addFirstNote]);
    await expect(open(place)).rejects.toThrow('a newer release');
    expect(await textsIn(await open(place, [createNotes, addFirstNote]))).toEqual(['first']);
  });

  test('a migration that fails leaves nothing behind', async () => {
    const place = await emptyPlace();
    const failing = defineMigration('Fail1798848000002', (runner) =>
      runner.createTable(new Table({ name: 'notes', columns: columns({ id: 'text key' }) })),
    );
    await expect(open(place, [createNotes, addFirstNote, failing])).rejects.toThrow('already exists');
    expect(await textsIn(await open(place))).toEqual([]);
  });

  test('any text comes back as it was, and sorts by its bytes', async () => {
    const database = await open(await emptyPlace());
    const texts = [
      '\0',
      '\0\x01',
      '\x01',
      '\x01\x01',
      '\x01\x02',
      'B',
      'a',
      'a\0b',
      'a-c',
      'a_a',
      'ab',
      'é',
      '😀',
    ];
    for (const text of texts.toReversed()) await add(database, text);
    expect(await textsIn(database)).toEqual(texts);
    expect(await database.read((manager) => manager.countBy(Note, { text: 'a\0b' }))).toBe(1);
  });

  test('a bigint is a number', async () => {
    const database = await open(await emptyPlace());
    await add(database, 'large', 2 ** 40);
    const found = await database.read((manager) =>
      Promise.all([manager.find(Note), manager.query('SELECT SUM(size) AS sum, COUNT(*) AS n FROM notes')]),
    );
    expect(found).toEqual([[{ text: 'large', size: 2 ** 40 }], [{ sum: 2 ** 40, n: 1 }]]);
  });

  test('a read sees one moment, whatever a replica writes meanwhile', async () => {
    const place = await emptyPlace();
    const [one, other] = [await open(place), await open(place)];
    const counts = await one.read(async (manager) => {
      const before = await manager.count(Note);
      await add(other, 'new');
      return [before, await manager.count(Note)];
    });
    expect(counts).toEqual([0, 0]);
    expect(await textsIn(one)).toEqual(['new']);
  });
}

describe('on SQLite', () => onEither(temporaryFolder));

describeWithPostgres('on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  onEither(async () => {
    await postgres.query('DROP TABLE IF EXISTS notes, test_migrations');
    return postgres.url;
  });
});
