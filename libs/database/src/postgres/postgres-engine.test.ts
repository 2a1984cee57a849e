import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { cleanUp, describeWithPostgres, eventually, freePort, startPostgres } from '@sluice/testing';
import { add, closeAll, Note, open, textsIn } from '../../fixtures/notes.ts';

describeWithPostgres('PostgreSQL', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  beforeEach(() => postgres.query('DROP TABLE IF EXISTS notes, test_migrations'));
  afterEach(closeAll);
  afterAll(cleanUp);

  test('replicas that start together migrate once, and their writes take turns', async () => {
    const replicas = await Promise.all([1, 2, 3, 4].map(() => open(postgres.url)));
    const addNext = (database) =>
      database.write(async (manager) => {
        const size = await manager.count(Note);
        await sleep(2);
        await manager.insert(Note, { text: `note ${size}`, size });
      });
    await Promise.all([...replicas, ...replicas, ...replicas].map(addNext));
    expect(await textsIn(replicas[0])).toHaveLength(12);
  });

  test('a write that hides a failed statement is not reported as saved', async () => {
    const database = await open(postgres.url);
    const write = database.write(async (manager) => {
      await manager.insert(Note, { text: 'twice', size: 0 });
      await manager.insert(Note, { text: 'twice', size: 0 }).catch(() => {});
    });
    await expect(write).rejects.toThrow('duplicate key');
    await add(database, 'later');
    expect(await textsIn(database)).toEqual(['later']);
  });

  test('a key that is too long for an index is refused as bad input', async () => {
    const database = await open(postgres.url);
    await expect(add(database, randomBytes(4000).toString('hex'))).rejects.toMatchObject({
      code: 'invalid_input',
    });
    await add(database, randomBytes(1000).toString('hex'));
  });

  test('a server that goes silent fails the work in time, and later work gets a new connection', async () => {
    const database = await open(postgres.url);
    const [{ pid }] = await database.write((manager) => manager.query('SELECT pg_backend_pid() AS pid'));
    process.kill(pid, 'SIGSTOP');
    try {
      await expect(add(database, 'unheard')).rejects.toMatchObject({ code: 'service_unavailable' });
      await add(database, 'later');
    } finally {
      process.kill(pid, 'SIGCONT');
    }
    expect(await textsIn(database)).toEqual(['later']);
  });

  test('while the server is away work fails clearly, and afterwards it goes on', async () => {
    const database = await open(postgres.url);
    await add(database, 'before');
    const outage = { code: 'service_unavailable', message: expect.stringContaining('not answering') };
    const interrupted = database.write(async (manager) => {
      await manager.insert(Note, { text: 'interrupted', size: 0 });
      await postgres.stop('SIGQUIT');
      // Were the commit the first to meet the break, its outcome would rightly be in doubt.
      await manager.count(Note);
    });
    await expect(interrupted).rejects.toMatchObject(outage);
    const refused = await Promise.allSettled([textsIn(database), add(database, 'a'), add(database, 'b')]);
    expect(refused).toMatchObject(Array(3).fill({ reason: outage }));

    await postgres.start();
    await add(database, 'later');
    expect(await textsIn(database)).toEqual(['before', 'later']);
  });

  test('a connection that is lost between two statements is an outage too', async () => {
    const database = await open(postgres.url);
    const read = database.read(async (manager) => {
      const [{ pid }] = await manager.query('SELECT pg_backend_pid() AS pid');
      await postgres.query(`SELECT pg_terminate_backend(${pid})`);
      await eventually(() => expect(manager.queryRunner.isReleased).toBe(true));
      await manager.query('SELECT 1');
    });
    await expect(read).rejects.toMatchObject({ code: 'service_unavailable' });
    expect(await textsIn(database)).toEqual([]);
  });

  test('a replica that freezes while it writes loses its turn and its write', async () => {
    const [frozen, other] = [await open(postgres.url), await open(postgres.url)];
    const write = frozen.write(async (manager) => {
      await manager.insert(Note, { text: 'frozen', size: 0 });
      await add(other, 'other');
    });
    await expect(write).rejects.toMatchObject({ code: 'service_unavailable' });
    expect(await textsIn(frozen)).toEqual(['other']);
  });

  test('a failed start names the cause and never the password', async () => {
    await postgres.query(`CREATE DATABASE latin TEMPLATE template0 ENCODING 'LATIN1'`);
    const causes = {
      'password authentication failed': postgres.url.replace('@', '-wrong@'),
      'database "sluice2" does not exist': `${postgres.url}2`,
      'its encoding is LATIN1': postgres.url.replace(/sluice$/, 'latin'),
      ECONNREFUSED: postgres.url.replace(`:${postgres.port}`, `:${await freePort()}`),
    };
    for (const [cause, url] of Object.entries(causes)) {
      const { message } = await open(url).catch((error) => error);
      expect(message).toMatch(/^Cannot open PostgreSQL at 127\.0\.0\.1:\d+\/\w+: /);
      expect(message).toContain(cause);
      expect(message).not.toContain(postgres.password);
    }
  });
});
