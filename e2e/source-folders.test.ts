import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  createWorkspace,
  disableSource,
  enableSource,
  exportSource,
  listFolderProblems,
  readGuide,
  removeSource,
  setGuide,
  setPermissions,
  showPermissions,
  showReview,
  showSource,
  testSource,
  trustSource,
  updateSource,
} from '@sluice/contracts';
import { eventually, listenOnLoopback, onCleanUp, temporaryFolder } from '@sluice/testing';
import { apiSource, connect, inBothModes, localSource, readTree, remoteSource } from './harness/index.ts';

inBothModes((sluice) => {
  let agent;

  const pathOf = (...names) => join(sluice.home, 'workspaces', 'default', 'sources', ...names);
  const read = (slug, name = 'config.json') => readFileSync(pathOf(slug, name), 'utf8');
  const show = (slug) => sluice.owner.run(showSource, { slug });

  function write(slug, content, name = 'config.json') {
    mkdirSync(pathOf(slug), { recursive: true });
    writeFileSync(
      pathOf(slug, name),
      typeof content === 'string' ? content : JSON.stringify(content, null, 2),
    );
  }
  function edit(slug, change) {
    const config = JSON.parse(read(slug));
    change(config);
    write(slug, config);
  }
  const isConnected = (slug) =>
    eventually(() => expect(read(slug)).toContain('"connectionStatus": "connected"'));
  const hasTool = (name, has = true) =>
    eventually(async () => expect((await agent.toolNames()).includes(name)).toBe(has));

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test('a new folder becomes a source, and its typed secret moves to the vault', async () => {
    const mcp = JSON.stringify({ ...localSource().mcp, env: { KEY: 'typed-by-hand' } });
    write(
      'handmade',
      `\uFEFF{\r\n  // Ours\r\n  "type": "MCP",\r\n  "team": 7,\r\n  "mcp": ${mcp},\r\n}\r\n`,
    );
    await isConnected('handmade');
    await hasTool('handmade__inspect');
    expect((await agent.call('handmade__inspect')).structuredContent.env.KEY).toBe('typed-by-hand');
    expect(read('handmade')).toContain(
      `\uFEFF{\r\n  // Ours\r\n  "type": "MCP",\r\n  "team": 7,\r\n  "mcp": ${mcp.replace('typed-by-hand', '${secret:KEY}')},\r\n`,
    );
    expect(await sluice.owner.audit()).toContainEqual(
      expect.objectContaining({ tool: 'create_folder', source: 'handmade', outcome: 'ok' }),
    );
  });

  test('writing the status is not taken for an edit', async () => {
    const source = localSource();
    await sluice.owner.add('calm', source);
    const written = statSync(pathOf('calm', 'config.json')).mtimeMs;
    for (let round = 0; round < 3; round++) await sluice.owner.all(listFolderProblems);
    expect(statSync(pathOf('calm', 'config.json')).mtimeMs).toBe(written);
    expect(source.seen('start')).toHaveLength(1);
  });

  test("a 64-bit id in a test's body keeps its digits, and the source stays trusted after a restart", async () => {
    const api = await apiSource(() => ({}));
    onCleanUp(() => api.close());
    const body = '{"ids":[9007199254740993]}';
    const block = `{"baseUrl":"${api.origin}","testEndpoint":{"method":"POST","path":"ping","body":${body}}}`;
    write('exact', `{"type": "api", "api": ${block}}`);
    await isConnected('exact');
    await sluice.stop();
    await sluice.start();
    const { config } = await sluice.owner.run(testSource, { slug: 'exact' });
    await sluice.owner.run(updateSource, { slug: 'exact', config: { ...config, name: 'Exact' } });
    expect(await show('exact')).toMatchObject({ connectionStatus: 'connected', review: null });
    expect(new Set(api.seen.map((call) => call.body))).toEqual(new Set([body]));
    expect(read('exact')).toContain(body);
  });

  test('rules go both ways, and a broken file never widens access', async () => {
    await sluice.owner.add('ruled', localSource());
    write('ruled', '{\n  "blockedTools": [\n    "echo" // Too loud\n  ]\n}\n', 'permissions.json');
    await hasTool('ruled__echo', false);
    await sluice.owner.run(setPermissions, { slug: 'ruled', rules: { blockedTools: ['echo', 'die'] } });
    expect(read('ruled', 'permissions.json')).toBe(
      '{\n  "blockedTools": [\n    "echo", // Too loud\n    "die"\n  ]\n}\n',
    );
    for (const broken of ['', '{ "blockedTools": [', '{ "blokedTools": ["echo"] }']) {
      write('ruled', broken, 'permissions.json');
      expect((await show('ruled')).folder.faults).toMatchObject([{ file: 'permissions.json', line: 1 }]);
      expect(await agent.toolNames()).not.toContain('ruled__echo');
    }
    rmSync(pathOf('ruled', 'permissions.json'));
    await hasTool('ruled__echo');
  });

  test('a broken or oversized config changes nothing, is never overwritten, and is reported', async () => {
    const { config } = await sluice.owner.add('broken', localSource());
    const good = read('broken');
    write('broken', good.padEnd(2 ** 20 + 1));
    expect((await show('broken')).folder.faults[0].cause).toContain('SLUICE_MAX_SOURCE_FILE_BYTES');
    const half = good.split('\n').slice(0, 3).join('\n');
    write('broken', half);
    expect(await sluice.cli('mcp doctor broken')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('config.json, line 3: It is not valid JSON'),
    });
    expect(await sluice.owner.run(disableSource, { slug: 'broken' })).toMatchObject({
      config,
      enabled: false,
    });
    expect(read('broken')).toBe(half);

    write('broken', { ...JSON.parse(good), name: 'Mended' });
    await eventually(() =>
      expect(JSON.parse(read('broken'))).toMatchObject({ name: 'Mended', enabled: false }),
    );
  });

  test('a new folder with any broken file starts nothing, and keeps its name', async () => {
    const source = localSource();
    write('unborn', '{ "blockedTools": ["echo"', 'permissions.json');
    write('unborn', { type: 'mcp', mcp: source.mcp });
    write('.hidden', { type: 'mcp', mcp: source.mcp });
    await expect(show('unborn')).rejects.toThrow('permissions.json, line 1');
    await expect(sluice.owner.add('unborn', source)).rejects.toMatchObject({ code: 'source_exists' });
    expect((await sluice.cli('mcp doctor')).stdout).toContain('unborn/permissions.json, line 1');
    expect(source.seen()).toEqual([]);
  });

  test('an edit in the file and one through the API lose neither', async () => {
    await sluice.owner.add('shared', localSource());
    const { config } = await show('shared');
    edit('shared', (file) => (file.name = 'By hand'));
    await sluice.owner.run(updateSource, {
      slug: 'shared',
      base: config,
      config: { ...config, tagline: 'By API' },
    });
    const both = { name: 'By hand', tagline: 'By API' };
    expect([(await show('shared')).config, JSON.parse(read('shared'))]).toMatchObject([both, both]);
  });

  test("a proposal's folder trusts nothing until someone changes what it runs", async () => {
    const source = localSource();
    await agent.add('proposed', source);
    edit('proposed', () => {});
    expect((await show('proposed')).review).toBe('trust');
    cpSync(pathOf('proposed'), pathOf('copied'), { recursive: true });
    edit('proposed', (file) =>
      Object.assign(file, { connectionStatus: 'connected', awaitsReview: undefined, name: 'Renamed' }),
    );
    expect([await show('proposed'), await show('copied')]).toMatchObject([
      { review: 'trust', name: 'Renamed' },
      { review: 'trust' },
    ]);
    expect(source.seen()).toEqual([]);

    edit('proposed', (file) => file.mcp.args.push('--more'));
    await isConnected('proposed');
    expect(read('proposed')).not.toContain('awaitsReview');
  });

  test('removing a folder disables the source and keeps its secrets and rules', async () => {
    await sluice.owner.add('moved', localSource({ env: { KEY: 'kept-in-vault' } }));
    await sluice.owner.run(setPermissions, { slug: 'moved', rules: { blockedTools: ['echo'] } });
    renameSync(pathOf('moved'), pathOf('.moved'));
    await hasTool('moved__inspect', false);
    renameSync(pathOf('.moved'), pathOf('moved'));
    await hasTool('moved__inspect');

    rmSync(pathOf('moved'), { recursive: true, maxRetries: 5 });
    expect(await show('moved')).toMatchObject({ enabled: false, folder: { isRemoved: true } });
    await sluice.owner.run(enableSource, { slug: 'moved' });
    expect(JSON.parse(read('moved', 'permissions.json'))).toEqual({ blockedTools: ['echo'] });
    expect((await agent.call('moved__inspect')).structuredContent.env.KEY).toBe('kept-in-vault');
  });

  test("a removed source's folder is set aside, and a rejected proposal's is deleted", async () => {
    await sluice.owner.add('former', localSource());
    await agent.add('rejected', localSource());
    for (const slug of ['former', 'rejected']) {
      await sluice.owner.run(removeSource, { slug });
      expect(existsSync(pathOf(slug))).toBe(false);
      await expect(show(slug)).rejects.toMatchObject({ code: 'source_not_found' });
    }
    expect(readdirSync(pathOf('..', 'removed'))).toEqual([expect.stringMatching(/^former-/)]);
  });

  test('a guide goes both ways, and only those with a grant read it', async () => {
    write('calm', '# By hand', 'guide.md');
    const client = await connect(agent);
    await eventually(async () =>
      expect((await client.call('read_guide', { slug: 'calm' })).structuredContent.guide).toBe('# By hand'),
    );
    await sluice.owner.run(setGuide, { slug: 'calm', guide: '# By API' });
    expect(read('calm', 'guide.md')).toBe('# By API');
    const outsider = await sluice.owner.agent('outsider', { sources: ['ruled'] });
    for (const [actor, slug] of [
      [outsider, 'calm'],
      [agent, 'copied'],
    ]) {
      await expect(actor.run(readGuide, { slug })).rejects.toMatchObject({ code: 'source_not_found' });
    }
  });

  test('an icon is fetched once, only after trust and only where it may be, and is served so that it runs nothing', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg"><script>1</script></svg>';
    const asked = [];
    const host = createServer(({ url }, response) => {
      asked.push(url);
      response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(svg);
    });
    const origin = `http://127.0.0.1:${await listenOnLoopback(host)}`;
    onCleanUp(() => host.close().closeAllConnections());
    await agent.add('pictured', await remoteSource(), { icon: `${origin}/own` });
    await sluice.owner.add('foreign', localSource(), { icon: `${origin}/foreign` });
    await eventually(async () =>
      expect((await show('foreign')).folder.warnings[0].cause).toContain('private'),
    );
    expect(asked).toEqual([]);

    const { trust } = await sluice.owner.run(showReview, { slug: 'pictured' });
    await sluice.owner.run(trustSource, { slug: 'pictured', digest: trust.digest });
    await eventually(() => expect(read('pictured', 'icon.svg')).toBe(svg));
    const route = '/api/v1/workspaces/default/sources/pictured/icon/image';
    expect((await sluice.http(route)).status).toBe(401);
    expect(await sluice.http(route, { token: sluice.owner.token })).toMatchObject({
      text: svg,
      headers: {
        'content-type': 'image/svg+xml',
        'content-security-policy': expect.stringMatching(/^sandbox; default-src 'none'/),
      },
    });
    expect(asked).toEqual(['/own']);
  });

  test('export, then import, gives equal sources that wait for review', async () => {
    await sluice.owner.run(setGuide, { slug: 'moved', guide: '# Notes' });
    const exported = temporaryFolder();
    const slugs = ['moved', 'pictured', 'broken'];
    await Promise.all(slugs.map((slug) => sluice.succeed(['source', 'export', slug, exported])));
    expect((await sluice.cli(['source', 'export', exported])).stderr).toContain('exists already');
    await sluice.owner.run(createWorkspace, { slug: 'other' });
    await sluice.succeed(['import', exported, '--workspace', 'other']);
    for (const slug of slugs) {
      const original = await sluice.owner.run(exportSource, { slug });
      expect(await sluice.owner.in('other').run(exportSource, { slug })).toEqual({
        ...original,
        awaitsReview: true,
      });
    }
    expect(readFileSync(join(sluice.home, 'workspaces/other/sources/moved/guide.md'), 'utf8')).toBe(
      '# Notes',
    );
  });

  test('edits made during a stop take effect, and local processes can be switched off', async () => {
    const source = localSource();
    await sluice.owner.add('local', source);
    await sluice.stop();
    edit('calm', (file) => (file.enabled = false));
    write('calm', { blockedTools: ['die'] }, 'permissions.json');
    await sluice.start({ SLUICE_LOCAL_PROCESSES: 'off' });
    await hasTool('calm__echo', false);
    expect((await sluice.owner.run(showPermissions, { slug: 'calm' })).rules).toEqual({
      blockedTools: ['die'],
    });
    expect((await show('copied')).review).toBe('trust');
    await eventually(() => expect(read('local')).toContain('"connectionStatus": "local_disabled"'));
    await expect(agent.call('local__echo')).rejects.toThrow('switched local processes off');
    expect(source.seen('start')).toHaveLength(1);
  });

  test('an instance that is not the keeper leaves the folders alone, and the keeper joins both edits', async () => {
    await sluice.stop();
    edit('shared', (file) => (file.name = 'Meanwhile'));
    const before = readTree(pathOf());
    await sluice.start({ SLUICE_INSTANCE: 'second', SLUICE_LOCAL_PROCESSES: 'off' });
    await sluice.owner.run(disableSource, { slug: 'shared' });
    await sluice.owner.run(removeSource, { slug: 'copied' });
    await sluice.stop();
    expect(readTree(pathOf())).toEqual(before);

    await sluice.start();
    expect(await show('shared')).toMatchObject({ name: 'Meanwhile', enabled: false });
    await expect(show('copied')).rejects.toMatchObject({ code: 'source_not_found' });
    await isConnected('local');
  });
});
