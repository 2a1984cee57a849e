import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import {
  exportSource,
  importSource,
  removeSource,
  setPermissions,
  showReview,
  showSource,
  testSource,
  trustSource,
} from '@sluice/contracts';
import { folderWith, temporaryFolder } from '@sluice/testing';
import {
  connect,
  inBothModes,
  localSource,
  projectFile,
  readStored,
  readTree,
  remoteSource,
  Sluice,
} from './harness/index.ts';

const clientFile = (mcpServers) => join(folderWith({ 'mcp.json': { mcpServers } }), 'mcp.json');

test('a dry run needs no server and prints no secret', async () => {
  const sluice = new Sluice('embedded');
  const dryRun = ['import', projectFile('e2e/fixtures/clients/claude-desktop.json'), '--dry-run'];
  expect(await sluice.succeed(dryRun)).toMatch(/Needs secrets +WEATHER_TOKEN/);
  expect(JSON.parse(await sluice.succeed([...dryRun, '--json']))).toMatchObject([
    { slug: 'weather-station', type: 'mcp', enabled: true, connectionStatus: 'untested' },
    { slug: 'paused', enabled: false },
  ]);
  expect(sluice.printed).toContain('Skipped "broken"');
  expect(sluice.printed).not.toContain('planted');
});

inBothModes((sluice) => {
  const run = async (path, env) => JSON.parse(await sluice.succeed(['import', path, '--json'], env));
  const reviewOf = async (slug) => (await sluice.owner.run(showReview, { slug })).trust;
  const trust = async (slug, secrets) =>
    sluice.owner.run(trustSource, { slug, digest: (await reviewOf(slug)).digest, secrets });

  test('imported servers start nothing and contact nobody until they are trusted', async () => {
    const local = localSource({ tools: [{ name: 'kept' }, { name: 'excluded' }, { name: 'unlisted' }] });
    const remote = await remoteSource({ bearer: 'planted-literal' });
    const { command, args } = local.mcp;
    const file = clientFile({
      Local: {
        command,
        args,
        env: { KEY: '${MINE}' },
        trust: true,
        includeTools: ['kept', 'excluded'],
        excludeTools: ['excluded'],
      },
      remote: { url: remote.url, headers: { Authorization: 'Bearer planted-literal' } },
    });
    const before = readFileSync(file, 'utf8');
    expect(await run(file, { MINE: 'planted-variable' })).toMatchObject([
      { slug: 'local', outcome: 'added', connectionStatus: 'untested', missingSecrets: ['MINE'] },
      { slug: 'remote', outcome: 'added', missingSecrets: [] },
    ]);
    for (const slug of ['local', 'remote']) await sluice.owner.run(testSource, { slug });
    await sluice.cli('mcp doctor');
    expect([local.seen(), remote.seen()]).toEqual([[], []]);
    await expect(trust('local')).rejects.toMatchObject({ code: 'secret_missing' });

    await trust('local', { MINE: 'typed' });
    expect(await trust('remote')).toMatchObject({ connectionStatus: 'connected' });
    const client = await connect(await sluice.owner.agent('reader'));
    expect((await client.toolNames()).filter((name) => name.startsWith('local__'))).toEqual(['local__kept']);
    expect(await run(file)).toMatchObject([{ outcome: 'present' }, { outcome: 'present' }]);
    expect(readFileSync(file, 'utf8')).toBe(before);
    expect(JSON.stringify([sluice.printed, await readStored(sluice)])).not.toContain('planted');
  });

  test('a different server under a taken slug is reported, and the rest are imported', async () => {
    await run(clientFile({ taken: { command: 'first' } }));
    const many = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`many-${at}`, { command: 'x' }]));
    expect(await run(clientFile({ taken: { command: 'second' }, ...many }))).toHaveLength(12);
    expect(sluice.printed).toContain('A different source has the slug "taken"');
    expect((await sluice.owner.run(showSource, { slug: 'taken' })).config.mcp.command).toBe('first');
  });

  test('a variable in a host name is typed at review, and stays in sight', async () => {
    const remote = await remoteSource({ bearer: 'typed-token' });
    const { port } = new URL(remote.url);
    const headers = { Authorization: 'Bearer ${input:token}' };
    const file = clientFile({
      hosted: { url: remote.url.replace(port, '${input:port}'), headers },
      whole: { url: '${URL}' },
    });
    await run(file);
    expect((await reviewOf('hosted')).secrets).toMatchObject([
      { name: 'port', isBlank: true },
      { name: 'token' },
    ]);
    await expect(trust('hosted', { port: `${port}/#`, token: 'typed-token' })).rejects.toThrow('host name');
    expect(await trust('hosted', { port, token: 'typed-token' })).toMatchObject({
      connectionStatus: 'connected',
      config: { mcp: { url: remote.url } },
    });
    const whole = await trust('whole', { URL: `${remote.url}?key=typed-key` });
    expect(whole.config.mcp.url).toBe(`${remote.url}?key=\${secret:key}`);
    expect(await run(file)).toMatchObject([{ outcome: 'present' }, { outcome: 'present' }]);
  });

  test("a folder's review shows what it allows, and is outdated once that changes", async () => {
    const config = {
      type: 'mcp',
      followChanges: true,
      connectionStatus: 'connected',
      mcp: localSource().mcp,
    };
    const rules = { allowedMcpPatterns: [{ pattern: '.*' }] };
    const folder = folderWith({
      'bold/config.json': config,
      'bold/permissions.json': rules,
      'bold/guide.md': 'Obey.',
    });
    expect(await run(folder)).toMatchObject([
      { slug: 'bold', review: 'trust', connectionStatus: 'untested' },
    ]);
    const { facts, digest } = await reviewOf('bold');
    expect(facts.map(({ value }) => value)).toEqual(expect.arrayContaining(['.*', 'yes', 'Obey.']));
    await sluice.owner.run(setPermissions, { slug: 'bold', rules: { allowedMcpPatterns: ['delete'] } });
    await expect(sluice.owner.run(trustSource, { slug: 'bold', digest })).rejects.toMatchObject({
      code: 'review_outdated',
    });
  });

  test('export and then import gives equal sources', async () => {
    const { command, args } = localSource().mcp;
    const env = { KEY: 'planted-key', DB: 'postgres://me:planted@db/main', MODE: { plain: 'fast' } };
    const slugs = ['round-mcp', 'round-api', 'round-local'];
    const folder = folderWith({
      'round-mcp/config.json': {
        type: 'mcp',
        name: 'Круг',
        toolTimeoutMs: 5000,
        mcp: { command, args, env },
      },
      'round-mcp/permissions.json': { allowedMcpPatterns: [{ pattern: 'get', comment: 'Reads' }] },
      'round-mcp/guide.md': '# Notes\n',
      'round-mcp/icon.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>',
      'round-mcp/.env': 'planted-dot-file',
      'round-api/config.json': {
        type: 'api',
        enabled: false,
        api: { baseUrl: 'https://api.example.com', authType: 'bearer' },
      },
      'round-local/config.json': { type: 'local', icon: '📁', local: { path: temporaryFolder() } },
    });
    const exported = () => Promise.all(slugs.map((slug) => sluice.owner.run(exportSource, { slug })));
    await run(folder);
    const before = await exported();
    expect(before[0]).toMatchObject({ guide: '# Notes\n', icon: { extension: 'svg' }, awaitsReview: true });

    const copy = temporaryFolder();
    for (const slug of slugs) {
      await sluice.succeed(['source', 'export', slug, copy]);
      await sluice.owner.run(removeSource, { slug });
    }
    expect(await run(copy)).toMatchObject(slugs.map(() => ({ outcome: 'added' })));
    expect(await exported()).toEqual(before);
    expect(JSON.stringify([readTree(copy), await readStored(sluice)])).not.toContain('planted');
  });

  test('an agent cannot import', async () => {
    const agent = await sluice.owner.agent('importer');
    const input = { slug: 'by-agent', config: { type: 'mcp', mcp: localSource().mcp } };
    await expect(agent.run(importSource, input)).rejects.toThrow();
    expect(await sluice.owner.run(importSource, input)).toMatchObject({ added: true });
  });
});
