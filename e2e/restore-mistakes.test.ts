import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { newSecret, sha256 } from '@sluice/runtime';
import { cleanUp, temporaryFolder } from '@sluice/testing';
import { localSource, projectFile, Sluice } from './harness/index.ts';

const sluice = new Sluice('embedded');
const good = join(temporaryFolder(), 'good.backup');

/** The digest of each file under `folder`, by path. */
const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((path) => statSync(join(folder, path)).isFile())
      .map((path) => [path, sha256(readFileSync(join(folder, path), 'latin1'))]),
  );

function edited(change) {
  return (bytes) => gzipSync(change(gunzipSync(bytes).toString()));
}

/** Left uncompressed, so that the change has one known effect, which only the checksum can show. */
function withChangedLetter(bytes) {
  const stored = gzipSync(gunzipSync(bytes), { level: 0 });
  return stored.with(stored.indexOf('stdio-server'), 'S'.charCodeAt(0));
}

async function expectRefusal(command, message, env = {}) {
  const before = filesIn(sluice.home);
  expect(await sluice.cli(command, env)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(filesIn(sluice.home)).toEqual(before);
}

beforeAll(async () => {
  await sluice.start();
  await sluice.owner.add('kept', localSource({ env: { SECRET: 'kept-in-the-vault' } }));
  await sluice.succeed(['backup', good]);
  await sluice.owner.add('later', localSource());
  await sluice.stop();
});
afterAll(cleanUp);

const outside = temporaryFolder();
const THROUGH_A_LINK = [
  { type: 'link', path: 'out', target: outside },
  { type: 'file', path: 'out/planted', isExecutable: false },
];

test.each([
  ['is empty', () => '', /is cut short/],
  ['lacks its last bytes', (bytes) => bytes.subarray(0, -3), /is cut short/],
  ['lacks its last line', edited((text) => text.replace('{"type":"end"}\n', '')), /is cut short/],
  ['has a changed byte', withChangedLetter, /is damaged/],
  ['has a wrong checksum', (bytes) => bytes.with(-6, ~bytes.at(-6)), /is damaged/],
  ['is another kind of file', () => gzipSync('Some notes'), /is no backup of Sluice/],
  ['has a newer format', edited((text) => text.replace('"format":1', '"format":2')), /newer release/],
  [
    'has newer tables',
    edited((text) => text.replace('["CreateVault', '["Later1","CreateVault')),
    /newer release/,
  ],
  [
    'names a path outside',
    edited((text) => text.replace('"path":"default"', '"path":"../.."')),
    /is damaged/,
  ],
  [
    'would write through a link',
    edited((text) =>
      text.replace(
        '{"type":"moment"',
        `${THROUGH_A_LINK.map((entry) => JSON.stringify(entry)).join('\n')}\n$&`,
      ),
    ),
    /through a link/,
  ],
])('a backup that %s is refused, and nothing changes', async (_what, spoil, message) => {
  const file = join(temporaryFolder(), 'spoilt.backup');
  writeFileSync(file, spoil(readFileSync(good)));
  await expectRefusal(['restore', file], message);
  expect(readdirSync(outside)).toEqual([]);
});

test('without its root key a backup is refused, and nothing changes', async () => {
  await expectRefusal(['restore', good], /needs the root key \w+/, { SLUICE_ROOT_KEY: newSecret() });
  const elsewhere = new Sluice('embedded');
  expect((await elsewhere.cli(['restore', good])).stderr).toMatch(/root\.key is missing/);
  expect(existsSync(elsewhere.home)).toBe(false);
});

test('a backup replaces no file unasked, and needs something to back up', async () => {
  const file = join(temporaryFolder(), 'notes.txt');
  writeFileSync(file, 'mine');
  await expectRefusal(['backup', file], /--force/);
  const empty = await new Sluice('embedded').cli(['backup', file, '--force']);
  expect(empty).toMatchObject({ code: 1, stderr: expect.stringContaining('holds no data') });
  expect(readFileSync(file, 'utf8')).toBe('mine');
  await sluice.succeed(['backup', file, '--force']);
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test('a restore that is killed halfway loses nothing, keeps Sluice from starting, and can be run again', async () => {
  writeFileSync(
    join(sluice.home, 'data', 'auth.sqlite'),
    'A damaged file is the usual reason for a restore.',
  );
  const before = Object.values(filesIn(sluice.home));
  const preload = `--import=${pathToFileURL(projectFile('e2e/fixtures/die-at-rename.js')).href}`;
  // Among the files that go aside, then among those that take their place.
  for (const rename of ['3', '6']) {
    const killed = await sluice.cli(['restore', good], { NODE_OPTIONS: preload, DIE_AT_RENAME: rename });
    expect(killed.code).toBeNull();
    expect((await sluice.spawnServer(['--port', '0']).ended()).stderr).toContain('run sluice restore again');
  }
  await sluice.succeed(['restore', good]);
  expect(Object.values(filesIn(sluice.home))).toEqual(expect.arrayContaining(before));
  await sluice.start();
  expect(await sluice.owner.slugs()).toEqual(['kept', 'library']);
  expect((await sluice.owner.call('kept__inspect')).structuredContent.env.SECRET).toBe('kept-in-the-vault');
});
