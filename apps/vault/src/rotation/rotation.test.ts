import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from '@jest/globals';
import { NoResponders } from '@sluice/bus';
import { Database } from '@sluice/database';
import { newId, newSecret, Settings } from '@sluice/runtime';
import { cleanUp, describeWithPostgres, startPostgres, temporaryFolder } from '@sluice/testing';
import { Keyring } from '../keys/keyring.ts';
import { RootKeys } from '../keys/root-keys.ts';
import { SecretStore } from '../secrets/secret.store.ts';
import { schema } from '../storage/schema.ts';
import { RollCall } from './roll-call.ts';
import { Rotation } from './rotation.ts';

const at = (workspace) => ({ workspace, sourceId: 'source_1', ownerId: null, destination: 'https://a.test' });
const MANY = Object.fromEntries(Array.from({ length: 120 }, (_value, n) => [`name${n}`, `välue ${n}`]));
const running = new Map();

async function startVault(env) {
  const settings = new Settings({ host: '127.0.0.1', port: 0 }, env);
  const database = await Database.open(schema, settings.database);
  const bus = {
    instance: newId('at'),
    hasReplicas: true,
    async request(_message, { keyId }, { to }) {
      if (!running.has(to)) throw new NoResponders('vault');
      return running.get(to).rollCall.answer(keyId);
    },
  };
  const roots = new RootKeys(settings);
  const keyring = new Keyring(database, roots);
  const store = new SecretStore(database, keyring);
  const rollCall = new RollCall(database, roots, bus);
  const rotation = new Rotation(database, roots, keyring, store, rollCall);
  const stop = () => running.delete(bus.instance) && database.onApplicationShutdown();
  const vault = { database, store, rollCall, stop, rotate: () => rotation.run() };
  running.set(bus.instance, vault);
  await keyring.onModuleInit();
  await rollCall.onApplicationBootstrap();
  return vault;
}

async function fill({ store }) {
  await store.store(at('default'), MANY);
  await store.store(at('other'), { token: 'pässword' });
  return store.auditKey('default');
}

async function expectAllSecrets({ store }) {
  expect(await store.open(at('default'))).toEqual(MANY);
  expect(await store.open(at('other'))).toEqual({ token: 'pässword' });
}

const query = ({ database }, sql) => database.read((manager) => manager.query(sql));
const keysIn = ({ SLUICE_HOME }) => readFileSync(join(SLUICE_HOME, 'root.key'), 'utf8').trim().split('\n');

afterEach(() => Promise.all(Array.from(running.values(), (vault) => vault.stop())));
afterAll(cleanUp);

function onEither(newInstall) {
  test('every key and ciphertext is replaced, the new root key alone opens all, and the old one is kept', async () => {
    const env = await newInstall();
    const vault = await startVault(env);
    const auditKey = await fill(vault);
    const sealed = () => query(vault, 'SELECT sealed FROM vault_keys UNION SELECT sealed FROM vault_secrets');
    const [before, [old]] = [await sealed(), keysIn(env)];

    expect(await vault.rotate()).toMatchObject({ workspaces: 2, secrets: 122, rootKey: { isNew: true } });
    const after = await sealed();
    expect(new Set([...before, ...after].map((row) => row.sealed)).size).toBe(before.length * 2);
    expect(await query(vault, 'SELECT DISTINCT version FROM vault_keys')).toEqual([{ version: 2 }]);
    expect(keysIn(env)).toEqual([expect.any(String), old]);
    expect(statSync(join(env.SLUICE_HOME, 'root.key')).mode & 0o777).toBe(0o600);

    const next = await startVault({ ...env, SLUICE_ROOT_KEY: keysIn(env)[0] });
    await expectAllSecrets(next);
    expect(await next.store.auditKey('default')).toBe(auditKey);
    await expect(startVault({ ...env, SLUICE_ROOT_KEY: old })).rejects.toThrow('not in SLUICE_ROOT_KEY');
  });

  test('a rotation that ends at any of its writes loses no secret, and the next one finishes it', async () => {
    const env = await newInstall();
    let vault = await startVault(env);
    await fill(vault);
    let cuts = 0;
    for (let isDone = false; !isDone; cuts++) {
      const write = vault.database.write.bind(vault.database);
      let left = cuts;
      vault.database.write = (work) =>
        write(async (manager) => {
          const result = await work(manager);
          if (left-- === 0) throw new Error('cut short');
          return result;
        });
      isDone = await vault.rotate().catch((error) => expect(error.message).toBe('cut short'));
      await vault.stop();
      await expectAllSecrets((vault = await startVault(env)));
    }
    expect(cuts).toBeGreaterThan(8);
    expect(await query(vault, 'SELECT workspace FROM vault_keys')).toHaveLength(2);
  });

  test('a supplied root key changes only once every replica has the new one', async () => {
    const [env, old, fresh] = [await newInstall(), newSecret(), newSecret()];
    const behind = await startVault({ ...env, SLUICE_ROOT_KEY: old });
    expect(await behind.rotate()).toMatchObject({ workspaces: 1, rootKey: { isNew: false } });

    const ahead = await startVault({ ...env, SLUICE_ROOT_KEY: `${fresh}, ${old}` });
    await fill(ahead);
    await expect(ahead.rotate()).rejects.toMatchObject({ code: 'root_key_not_shared' });
    await expectAllSecrets(behind);

    await behind.stop();
    expect(await ahead.rotate()).toMatchObject({ rootKey: { isNew: true, origin: 'SLUICE_ROOT_KEY' } });
    await expectAllSecrets(await startVault({ ...env, SLUICE_ROOT_KEY: fresh }));
  });
}

describe('on SQLite', () => {
  const newInstall = () => ({ SLUICE_HOME: temporaryFolder() });

  test("the operator's own file is read again at a rotation, however it was saved, and never written", async () => {
    const [file, old, fresh] = [join(temporaryFolder(), 'keys'), newSecret(), newSecret()];
    const env = { ...newInstall(), SLUICE_ROOT_KEY_FILE: file };
    writeFileSync(file, old);
    const vault = await startVault(env);
    await fill(vault);

    writeFileSync(file, `short\n${old}`);
    await expect(vault.rotate()).rejects.toThrow('too short');
    const text = `\uFEFF# A comment that is long enough to pass for a key\r\n${fresh}\r\n\r\n${old}\r\n`;
    writeFileSync(file, text);
    expect(await vault.rotate()).toMatchObject({ rootKey: { isNew: true } });
    expect(readFileSync(file, 'utf8')).toBe(text);
    await expectAllSecrets(await startVault({ ...env, SLUICE_ROOT_KEY: fresh }));
  });

  test('a new root key that cannot be saved is not used', async () => {
    const env = newInstall();
    const vault = await startVault(env);
    await fill(vault);
    mkdirSync(join(env.SLUICE_HOME, 'root.key.draft'));
    await expect(vault.rotate()).rejects.toThrow('Cannot save a new root key');
    await expectAllSecrets(await startVault(env));
  });

  onEither(newInstall);
});

describeWithPostgres('on PostgreSQL', () => {
  let postgres;
  beforeAll(async () => void (postgres = await startPostgres()));
  const newInstall = async () => {
    await postgres.query('DROP TABLE IF EXISTS vault_keys, vault_secrets, vault_replicas, vault_migrations');
    return { SLUICE_HOME: temporaryFolder(), DATABASE_URL: postgres.url };
  };

  test('replicas that share the file rotate at once, while secrets are stored and opened', async () => {
    const env = await newInstall();
    const vaults = await Promise.all([startVault(env), startVault(env), startVault(env)]);
    await fill(vaults[0]);
    let isRotating = true;
    const rotations = Promise.all([vaults[0].rotate(), vaults[1].rotate()]).finally(
      () => (isRotating = false),
    );
    const stored = {};
    for (let n = 0; isRotating; n++) {
      await vaults[2].store.store(at('busy'), { [n]: (stored[n] = `value ${n}`) });
      await expectAllSecrets(vaults[2]);
    }
    await rotations;
    expect(keysIn(env)).toHaveLength(3);
    for (const vault of [...vaults, await startVault(env)]) {
      await expectAllSecrets(vault);
      expect(await vault.store.open(at('busy'))).toEqual(stored);
    }
  });

  onEither(newInstall);
});
