import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { listKeys, revokeKey, showSource } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import { connect, inBothModes, localSource, readStored, readTree, remoteSource } from './harness/index.ts';

const planted = (name) => `${name}-${randomBytes(8).toString('hex')}`;
const PLANTED = Object.fromEntries(
  ['BEARER', 'HEADER', 'VARIABLE', 'REFUSED', 'LEAKED', 'ARGUMENT', 'TYPED', 'OPTION'].map((name) => [
    name,
    planted(name),
  ]),
);

const spellingsOf = (secret) => [
  secret,
  ...['base64url', 'hex'].map((code) => Buffer.from(secret).toString(code)),
];

/** The names of the texts that hold any of the secrets. */
const holders = (texts, secrets) =>
  Object.keys(texts).filter((name) =>
    secrets.flatMap(spellingsOf).some((secret) => texts[name].includes(secret)),
  );

inBothModes((sluice) => {
  let remote, local, agent, revoked;

  async function expectEverySecretToArrive() {
    await agent.call('remote__echo', { text: PLANTED.ARGUMENT });
    expect(remote.seen('tools/call').at(-1).headers).toMatchObject({
      authorization: `Bearer ${PLANTED.BEARER}`,
      'x-api-key': PLANTED.HEADER,
    });
    expect((await agent.call('local__inspect')).structuredContent.env.VARIABLE).toBe(PLANTED.VARIABLE);
    expect((await agent.call('typed__inspect')).structuredContent.env.TYPED).toBe(PLANTED.TYPED);
  }

  beforeAll(async () => {
    remote = await remoteSource({ bearer: PLANTED.BEARER });
    local = localSource();
    const crashing = localSource({ crashesWith: 'Cannot sign in with', leaks: ['LEAKED'] });
    await sluice.succeed(
      `mcp add remote --url ${remote.url} --bearer-env BEARER --header X-Api-Key=${PLANTED.HEADER}`,
      PLANTED,
    );
    await sluice.succeed(`mcp add refused --url ${remote.url} --bearer-env REFUSED`, PLANTED);
    await sluice.succeed(['mcp', 'add', 'local', '--env', 'VARIABLE', '--', ...local.commandLine], PLANTED);
    await sluice.succeed([
      'mcp',
      'add',
      'crashing',
      '--env',
      `LEAKED=${PLANTED.LEAKED}`,
      '--',
      ...crashing.commandLine,
    ]);
    const folder = join(sluice.home, 'workspaces', 'default', 'sources', 'typed');
    const { mcp } = localSource({ env: { TYPED: PLANTED.TYPED }, args: ['--token', PLANTED.OPTION] });
    mkdirSync(folder);
    writeFileSync(join(folder, 'config.json'), JSON.stringify({ type: 'mcp', mcp }));
    await sluice.succeed('source test typed');
    agent = await sluice.owner.agent('worker', { role: 'operator' });
    revoked = await sluice.owner.agent('former');
    await sluice.owner.run(revokeKey, { id: revoked.keyId });
  });

  test('each secret reaches its source', expectEverySecretToArrive);

  test("an agent learns no source's address, command or variables", async () => {
    const client = await connect(agent);
    const seen = JSON.stringify([
      await client.call('list_sources'),
      await client.call('call_tool', { name: 'list_tools' }),
      await client.call('local__die'),
    ]);
    expect(seen).toContain('crashing');
    for (const hidden of [new URL(remote.url).host, 'stdio-server.js', 'VARIABLE', 'LEAKED'])
      expect(seen).not.toContain(hidden);
  });

  test('no secret, key or argument is in any file, export, log or output', async () => {
    await Promise.all(
      ['mcp doctor', 'source show remote', 'source list --json', 'audit export'].map((command) =>
        sluice.cli(command),
      ),
    );
    const details = await Promise.all(
      (await sluice.owner.slugs()).map((slug) => sluice.owner.run(showSource, { slug })),
    );
    const replies = JSON.stringify([details, await sluice.owner.all(listKeys)]);
    const exported = temporaryFolder();
    await sluice.succeed(['source', 'export', exported]);
    const texts = { ...(await readStored(sluice)), ...readTree(exported), printed: sluice.printed, replies };

    for (const name of ['typed/config.json', 'workspaces/default/sources/typed/config.json'])
      expect(texts[name]).toContain('${secret:TYPED}');
    expect(sluice.printed).toContain('Cannot sign in with LEAKED=');
    expect(holders(texts, [...Object.values(PLANTED), agent.token, revoked.token])).toEqual([]);
    expect(holders(texts, [sluice.owner.token])).toEqual(['owner.token']);
    expect(holders(texts, [texts['root.key'].trim()])).toEqual(['root.key']);
  });

  test('only its owner can read the home, the root key and the token', () => {
    const modeOf = (name) => (statSync(join(sluice.home, name)).mode & 0o777).toString(8);
    expect(['.', 'root.key', 'owner.token'].map(modeOf)).toEqual(['700', '600', '600']);
  });

  test('a credential is never sent over plain HTTP to loopback or a name, flag or no flag', async () => {
    const plain = await remoteSource();
    const byName = plain.url.replace('127.0.0.1', 'localhost');
    for (const rest of [
      `${plain.url} --bearer-env BEARER`,
      `${plain.url} --bearer-env BEARER --allow-private-network-http`,
      `${byName} --header X-Api-Key=abcdefgh --allow-private-network-http`,
    ]) {
      expect(await sluice.cli(`mcp add plain --url ${rest}`, PLANTED)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('HTTPS'),
      });
    }
    for (const source of [
      { mcp: { ...plain.mcp, authType: 'bearer' }, secrets: { token: 'abcdefgh' } },
      { mcp: { ...plain.mcp, url: plain.url.replace('//', '//user:abcdefgh@') } },
      { mcp: { ...plain.mcp, url: `${plain.url}?api_key=abcdefgh` } },
    ]) {
      await expect(sluice.owner.add('plain', source)).rejects.toMatchObject({ code: 'insecure_credential' });
    }
    expect(plain.seen()).toEqual([]);
    expect((await sluice.owner.add('plain', plain)).connectionStatus).toBe('connected');
  });

  test('a wrong root key stops the start and changes nothing; with the right one, all is as it was', async () => {
    const state = () =>
      Promise.all([sluice.owner.toolNames(), sluice.owner.all(listKeys), sluice.owner.audit()]);
    const before = await state();
    const rootKey = readFileSync(join(sluice.home, 'root.key'), 'utf8');
    await sluice.stop();

    const wrongKey = (rootKey.startsWith('a') ? 'b' : 'a') + rootKey.trim().slice(1);
    const { code, stderr } = await sluice
      .spawnServer(['--port', '0'], { SLUICE_ROOT_KEY: wrongKey }, 'vault')
      .ended();
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/root key/i) });
    expect(stderr).not.toContain(wrongKey);
    expect(readFileSync(join(sluice.home, 'root.key'), 'utf8')).toBe(rootKey);

    await sluice.start();
    expect(await state()).toEqual(before);
    await expectEverySecretToArrive();
    await expect(revoked.slugs()).rejects.toMatchObject({ code: 'unauthenticated' });
  });
});
