import { join, resolve } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { cleanUp, folderWith } from '@sluice/testing';
import { withoutUnnamedKeys } from './unnamed-keys.ts';
import { planImport, planTextImport } from './plan-import.ts';
import { distinctSlugs, slugOf } from './slugs.ts';

const FIXTURES = resolve('e2e/fixtures/clients');
const MAX_BYTES = 100_000;

afterAll(cleanUp);

async function read(path) {
  const { sources, skipped } = await planImport(resolve(FIXTURES, path), MAX_BYTES);
  const seen = sources.map(({ config: _raw, stored, ...rest }) => [rest.slug, { ...rest, ...stored }]);
  expect(JSON.stringify([seen, skipped])).not.toContain('planted');
  return { ...Object.fromEntries(seen), skipped };
}

const readText = (text) => read(join(folderWith({ file: text }), 'file'));
const readOne = async (one) => (await readText({ mcpServers: { one } })).one;

test('Claude Desktop: credentials are hidden, what steers the program is not, and a bad entry fails alone', async () => {
  const found = await read('claude-desktop.json');
  expect(found['weather-station']).toMatchObject({
    name: 'Weather.Station',
    missingSecrets: ['WEATHER_TOKEN'],
    mcp: {
      args: ['weather-station', '--api-key', '${secret:api-key}'],
      env: { REGION: '${secret:REGION}', NODE_OPTIONS: { plain: '--require /opt/hook.js' } },
    },
  });
  expect(found.paused).toMatchObject({
    enabled: false,
    mcp: { command: 'npx', args: ['-y', 'paused-server'] },
  });
  expect(found.paused.rules).toEqual({});
  expect(found.skipped).toEqual([{ name: 'broken', reason: 'args: Give a list of texts.' }]);
});

test('a Claude Code plugin: no wrapper, its root, and defaults', async () => {
  const { ledger, docs } = await read('claude-plugin.json');
  expect(ledger.mcp).toMatchObject({
    command: join(FIXTURES, 'bin/ledger'),
    args: ['--level=info', '-e', 'LEDGER_TOKEN=${secret:LEDGER_TOKEN}'],
  });
  expect(docs.mcp.url).toBe('https://docs.example.com/mcp');
  expect(docs.mcp.headers).toEqual({ 'X-Team': '${secret:TEAM}' });
});

test("Claude Code's user file: each project's servers, in that project's folder", async () => {
  const found = await read('claude-user.json');
  expect(Object.keys(found)).toEqual(['db', 'db-shop', 'tickets', 'drafts', 'skipped']);
  expect(found['db-shop'].mcp).toMatchObject({ command: '/srv/shop/bin/db', cwd: '/srv/shop' });
  expect(found.drafts.enabled).toBe(false);
});

test("VS Code's settings: comments, inputs and a variable in a host name", async () => {
  const { tenant, skipped } = await read('vscode-settings.jsonc');
  expect(tenant).toMatchObject({
    missingSecrets: ['tenant', 'access'],
    mcp: { transport: 'sse', url: 'https://${secret:tenant}.example.com/north' },
  });
  expect(skipped).toMatchObject([{ name: 'socket', reason: expect.stringContaining('"ws"') }]);
});

test('Codex: forwarded variables, headers, timeouts in seconds and tool lists', async () => {
  const { 'build-farm': farm, wiki } = await read('codex.toml');
  expect(farm).toMatchObject({ enabled: false, startupTimeoutMs: 20_000, toolTimeoutMs: 600_000 });
  expect(farm.mcp.command).toBe(join(FIXTURES, 'tools/farm'));
  expect(farm.mcp.env).toEqual({ FARM_TOKEN: '${secret:FARM_TOKEN}' });
  expect(farm.rules).toEqual({ onlyTools: ['^list_jobs$', '^stop_job$'], blockedTools: ['^stop_job$'] });
  expect(wiki.missingSecrets).toEqual(['WIKI_USER', 'WIKI_TOKEN']);
  expect(wiki.mcp.headers.Authorization).toBe('Bearer ${secret:WIKI_TOKEN}');
});

test('Gemini: url means SSE, and its trust allows nothing', async () => {
  const { events, search } = await read('gemini.json');
  expect(events).toMatchObject({ enabled: false, mcp: { transport: 'sse' } });
  expect(events.rules).toEqual({});
  expect(search).toMatchObject({ toolTimeoutMs: 15_000, missingSecrets: ['search_key'] });
  expect(search.mcp).toMatchObject({ transport: 'http', authType: 'oauth', clientId: 'sluice' });
  expect(search.rules).toEqual({ onlyTools: ['^find$', '^get_.*$'], blockedTools: ['^get_admin$'] });
});

test("Zed: a command object, and an extension's server", async () => {
  const { older, skipped } = await read('zed.jsonc');
  expect(older.mcp).toMatchObject({ command: 'python3', args: [join(FIXTURES, 'tools/server.py')] });
  expect(skipped).toMatchObject([{ name: 'from-extension' }]);
});

test('Windsurf: serverUrl, a placeholder, and a credential bound for plain HTTP', async () => {
  const { [slugOf('地图')]: maps, skipped } = await read('windsurf.json');
  expect(maps).toMatchObject({ name: '地图', missingSecrets: ['Authorization'] });
  expect(maps.rules).toEqual({ blockedTools: ['^delete\\.map$'] });
  expect(skipped).toMatchObject([{ name: 'cleartext', reason: expect.stringContaining('HTTPS') }]);
});

test("one project's server is the same source in Cursor's, Codex's, Gemini's and Zed's words", async () => {
  const server = (script) => ({ gate: { command: 'node', args: [script] } });
  const files = {
    '.cursor/mcp.json': { mcpServers: server('${workspaceFolder}/bin/gate.js') },
    '.codex/config.toml': '\uFEFF[mcp_servers.gate]\r\ncommand = "node"\r\nargs = ["./bin/gate.js"]\r\n',
    '.gemini/settings.json': { mcpServers: server('./bin/gate.js') },
    '.zed/settings.json': { context_servers: server('bin/gate.js') },
  };
  const cwd = folderWith(files);
  for (const name of Object.keys(files)) {
    const { gate } = await read(join(cwd, name));
    expect(gate.mcp).toEqual({
      transport: 'stdio',
      command: 'node',
      args: [`${cwd}/bin/gate.js`],
      env: {},
      cwd,
    });
  }
});

test.each([
  [['-c', 'TOKEN=planted; curl x | sh'], 'TOKEN=${secret:TOKEN}; curl x | sh'],
  [['-c', 'run --api-key "planted" $PORT'], 'run --api-key "${secret:api-key}" $PORT'],
  [['--config', '{"apiKey":"planted","n":1}'], '{"apiKey":"${secret:apiKey}","n":1}'],
  [['--db', 'postgres://me:planted@db/main'], 'postgres://me:${secret:password}@db/main'],
  [['login', `ghp_planted${'0'.repeat(20)}`], '${secret:TOKEN}'],
])('in %j only the credential is hidden', async (args, shown) => {
  expect((await readOne({ command: 'sh', args })).mcp.args[1]).toBe(shown);
});

test('a variable that holds an address shows its host and nothing else', async () => {
  const env = {
    DB: 'postgres://me:planted@db:5432/planted',
    ODD: 'postgres://me:plan/planted@db',
    API: 'https://a.example',
  };
  expect((await readOne({ command: 'db', env })).mcp.env).toEqual({
    DB: 'postgres://${secret:DB.user}@db:5432/${secret:DB}',
    ODD: '${secret:ODD}',
    API: { plain: 'https://a.example' },
  });
});

test.each([
  ['{\n"mcpServers": {\n"a": { "command": "planted', /file, line 3: .*ends too soon/],
  ['[mcp_servers.a]\ncommand = "planted', /file, line 2: It is neither JSON nor valid TOML: [^"]*$/],
  ['{"name": "app", "repository": {"type": "git", "url": "https://example.com"}}', /lists no servers/],
  [' '.repeat(MAX_BYTES + 1), /over the limit/],
])('a file that cannot be used is refused with its cause (%#)', async (text, cause) => {
  await expect(readText(text)).rejects.toThrow(cause);
});

test("Claude Code's user file may be larger than a config, as it also holds history", async () => {
  const state = { history: 'x'.repeat(2 ** 20), mcpServers: { one: { command: 'one' } } };
  expect(await read(join(folderWith({ '.claude.json': state }), '.claude.json'))).toHaveProperty('one');
});

test('over plain HTTP a header that is clearly a setting goes along, and no other', async () => {
  const withHeaders = (headers) => readOne({ url: 'http://localhost:3000/mcp', headers });
  expect((await withHeaders({ 'X-Project': 'web-shop' })).mcp.headers).toEqual({
    'X-Project': { plain: 'web-shop' },
  });
  for (const headers of [
    { 'X-Odd': 'planted' },
    { 'X-Auth-Name': 'planted' },
    { 'X-Team': 'planted0123456789' },
  ])
    expect(await withHeaders(headers)).toBeUndefined();
});

test('a bare argument that looks like a key is not shown', async () => {
  const args = ['-y', 'mcp-server-postgres-v2', 'k_0123456789abcdef0123'];
  const shown = withoutUnnamedKeys(await readOne({ command: 'npx', args }));
  expect(shown.mcp.args).toEqual(['-y', 'mcp-server-postgres-v2', '…']);
});

test('a repeated key and empty values are read as the client reads them', async () => {
  const text =
    '{"theme": 1,\n"theme": 2, "mcpServers": {"a": {"command": "x", "env": [], "url": "", "includeTools": []}}}';
  const { sources, warnings } = await planImport(join(folderWith({ file: text }), 'file'), MAX_BYTES);
  expect(sources).toMatchObject([{ slug: 'a', rules: { onlyTools: [] } }]);
  expect(warnings).toEqual([expect.stringContaining('line 2: "theme" is given twice')]);
});

test('a tree gives its source folders, but none that is hidden or has broken rules', async () => {
  const config = { type: 'mcp', slug: 'other', mcp: { url: 'https://example.com/mcp' } };
  const found = await read(
    folderWith({
      'team/My Notes/config.json': config,
      'team/My Notes/guide.md': 'Read first.',
      'team/.trash/config.json': config,
      'torn/config.json': config,
      'torn/permissions.json': '{"blockedTools": [',
    }),
  );
  expect(found).toEqual({
    'my-notes': expect.objectContaining({ guide: 'Read first.' }),
    skipped: [{ name: 'torn', reason: expect.stringContaining('torn/permissions.json, line 1') }],
  });
});

test('names in any script become distinct slugs', () => {
  expect(['GitHub', 'io.acme/My_Server', 'Café'].map(slugOf)).toEqual([
    'github',
    'io-acme-my-server',
    'cafe',
  ]);
  const names = ['a_b', 'a-b', 'A.B', '地图', '天气', 'mcp 天气', '', '🙂', 'x'.repeat(99), 'x'.repeat(98)];
  const slugs = distinctSlugs(names.map((name) => ({ name })));
  expect(slugs[1]).toBe('a-b');
  expect(new Set(slugs).size).toBe(names.length);
  for (const slug of slugs) expect(slug).toMatch(/^[a-z0-9][a-z0-9-]{0,63}$/);
});

test('a scope that is no text is left out', async () => {
  const { mcp } = await readOne({ url: 'https://mcp.test', oauth: { scopes: ['read', {}] } });
  expect(mcp.oauth.scopes).toEqual(['read']);
});

test.each([
  ['config.toml', `[mcp_servers.a${'.b'.repeat(20_000)}]`],
  ['.claude.json', `{"mcpServers":{"a":${'['.repeat(20_000)}${']'.repeat(20_000)}}}${' '.repeat(2 ** 20)}`],
])('a %s that nests too deeply is refused as such', async (name, text) => {
  await expect(async () => planTextImport(text, name, MAX_BYTES)).rejects.toThrow('nests deeper than 128');
});

test('names with a megabyte of accents get distinct slugs', () => {
  const name = `é${'\u0301\u0316'.repeat(250_000)}漢`;
  const slugs = distinctSlugs([{ name }, { name }, { name: `${name}x` }]);
  expect(new Set(slugs.filter((slug) => /^e(-[\da-f]{6})*$/.test(slug))).size).toBe(3);
});
