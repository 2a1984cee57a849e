import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Database } from '@sluice/database';
import { Settings, sha256 } from '@sluice/runtime';
import { cleanUp, temporaryFolder } from '@sluice/testing';
import { Keyring } from '../keys/keyring.ts';
import { RootKeys } from '../keys/root-keys.ts';
import { schema } from '../storage/schema.ts';
import { SecretRow } from './secret.row.ts';
import { SecretStore } from './secret.store.ts';

const BINDING = {
  workspace: 'default',
  sourceId: 'source_1',
  ownerId: null,
  destination: 'https://a.test/mcp',
};
let database;
let store;

beforeAll(async () => {
  const settings = new Settings({ host: '127.0.0.1', port: 0 }, { SLUICE_HOME: temporaryFolder() });
  database = await Database.open(schema, settings.dataFolder);
  const keyring = new Keyring(database, new RootKeys(settings));
  await keyring.onModuleInit();
  store = new SecretStore(database, keyring);
  await store.store(BINDING, { token: 'pässword' });
});

afterAll(async () => {
  await database.onApplicationShutdown();
  await cleanUp();
});

test('a secret opens where it was stored', async () => {
  expect(await store.open(BINDING)).toEqual({ token: 'pässword' });
});

test.each([
  [{ sourceId: 'source_2' }, { sourceId: 'source_2' }],
  [{ ownerId: 'person_2' }, { ownerId: 'person_2' }],
  [{ destination: 'https://b.test/mcp' }, { destinationHash: sha256('https://b.test/mcp') }],
])('it does not open for %j, even if its row is edited to say so', async (other, edit) => {
  const binding = { ...BINDING, sourceId: 'source_edited' };
  await store.store(binding, { token: 'pässword' });
  expect(await store.open({ ...binding, ...other })).toEqual({});

  await database.write((manager) => manager.update(SecretRow, { sourceId: binding.sourceId }, edit));
  await expect(store.open({ ...binding, ...other })).rejects.toThrow('decryption operation failed');
  await store.delete('default', binding.sourceId);
});

test('each workspace keeps an audit key of its own', async () => {
  const key = await store.auditKey('default');
  expect(await store.auditKey('default')).toBe(key);
  expect(await store.auditKey('other')).not.toBe(key);
});
