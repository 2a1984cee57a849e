import assert from 'node:assert/strict';
import { fillSecrets, mapJsonStrings, secretNamesIn, secretNamesOf, stringifyJson } from '@sluice/contracts';
import {
  extractSecrets,
  planTextImport,
  previewOf,
  readConfig,
  readRules,
  writeConfig,
  writeRules,
} from '@sluice/source-format';
import { stringify as toToml } from 'smol-toml';
import { variantOf } from '../mutate.ts';
import type { Target } from '../target.ts';

const TOKENS = [
  ...Array.from('{}[],:=@&?#$ '),
  '${',
  '${A}',
  '${A:-',
  '${input:i}',
  '${secret:a}',
  '$A',
  'https://',
  '://',
  '--key=a',
  '&key=a',
  '-c',
  '"--key=a",',
  'url',
  'command',
  'args',
  'env',
  'headers',
  'type',
  'oauth',
  'scopes',
  'plain',
  'Bearer ',
];
const LOCAL = {
  command: 'node',
  args: ['a.js', '--token', 'hush', '--db=pg://me:hush@db.test/x', '-e', 'KEY=a run'],
  env: { API_KEY: 'hush', HOST: 'db.test', DB: 'pg://me:hush@db.test/x' },
  cwd: '/srv',
};
const REMOTE = {
  url: 'https://me:hush@mcp.test/mcp?key=hush',
  headers: { 'X-Key': 'hush', Accept: 'text/plain' },
  oauth: { clientId: 'id', clientSecret: 'hush', scopes: ['read'] },
};
const API = {
  baseUrl: 'https://api.test/v1',
  authType: 'bearer',
  defaultHeaders: { 'X-Key': 'hush', 'X-Mode': { plain: 'debug' } },
  testEndpoint: { method: 'POST', path: 'me?token=hush', body: { password: 'hush', n: 1 } },
  renewEndpoint: { path: 'renew', body: 'token={{token}}&secret=hush' },
};
const CONFIGS = [
  { type: 'mcp', name: 'A', enabled: true, toolTimeoutMs: 500, mcp: { transport: 'stdio', ...LOCAL } },
  { type: 'mcp', mcp: REMOTE },
  { type: 'api', provider: 'p', api: API },
];
const RULES = {
  allowedMcpPatterns: ['get', { pattern: '^list_', comment: 'c' }],
  blockedTools: ['delete'],
  blockedApiEndpoints: [{ method: 'GET', path: '^/admin' }],
};
const CLIENTS = [
  { mcpServers: { 'A.b': { ...LOCAL, includeTools: ['a'], timeout: 5 } } },
  { servers: { b: { type: 'http', ...REMOTE } }, inputs: [{ id: 'i', default: 'd' }] },
  { mcp_servers: { c: { command: 'npx -y "a b"', env_vars: ['A'] }, d: { url: 'https://${A}/x' } } },
  { projects: { '/p': { mcpServers: { e: { command: { path: 'a', args: ['${A:-b}'] } } } } } },
];

export const configFiles: Target = {
  name: 'config-files',
  tokens: TOKENS,
  generate: (random) => variantOf(CONFIGS, TOKENS, random),
  parse: readConfig,
  check(text, random) {
    readConfig(text);
    const wanted = readConfig(JSON.stringify(random.pick(CONFIGS)));
    const written = writeConfig(wanted, { awaitsReview: false }, text);
    assert.doesNotThrow(() => readConfig(written), `\n${written}`);
    assert.deepEqual(readConfig(written).config, wanted.config);
  },
};

export const rulesFiles: Target = {
  name: 'rules-files',
  tokens: [...TOKENS, ...Array.from('()*\\'), 'onlyTools', 'blocked_tools', 'pattern'],
  generate: (random) => variantOf([RULES], TOKENS, random),
  parse: readRules,
  check(text) {
    const { rules } = readRules(text);
    assert.deepEqual(readRules(writeRules(rules)).rules, rules);
    assert.deepEqual(readRules(writeRules(RULES, text)).rules, RULES);
  },
};

export const secrets: Target = {
  name: 'secrets',
  tokens: TOKENS,
  generate: (random) => variantOf(CONFIGS, TOKENS, random),
  parse: (text) => extractSecrets(readConfig(text).config, {}),
  check(text) {
    const { config } = readConfig(text);
    const { config: stored, secrets } = extractSecrets(config, {});
    // References that were there already stand for themselves.
    const kept = Object.fromEntries(secretNamesIn(text).map((name) => [name, `\${secret:${name}}`]));
    const filled = mapJsonStrings(stored, (value) => fillSecrets(value, { ...kept, ...secrets }));
    assert.equal(
      stringifyJson(filled),
      stringifyJson(config),
      `It does not fill back\n${stringifyJson(filled)}`,
    );
    const needed = secretNamesOf(stored);
    assert.deepEqual(
      Object.keys(secrets).filter((name) => !needed.includes(name)),
      [],
    );
    const again = writeConfig({ config: stored, enabled: true }, { awaitsReview: false });
    assert.doesNotThrow(() => readConfig(again), `\n${again}`);
    assert.deepEqual(extractSecrets(stored, {}, stored).secrets, {});
  },
};

const plan = (text: string): ReturnType<typeof planTextImport> => planTextImport(text, 'file', 1024 * 1024);

export const clientConfigs: Target = {
  name: 'client-configs',
  tokens: TOKENS,
  generate: (random) =>
    random.below(5) === 0 ? toToml(random.pick(CLIENTS)) : variantOf(CLIENTS, TOKENS, random),
  parse: async (text) => (await plan(text)).sources.map(previewOf),
  async check(text) {
    const { sources } = await plan(text);
    assert.equal(new Set(sources.map(({ slug }) => slug)).size, sources.length);
    for (const source of sources) {
      assert.match(source.slug, /^[a-z0-9][a-z0-9-]{0,63}$/);
      previewOf(source);
      const written = writeConfig({ config: source.stored, enabled: true }, { awaitsReview: true });
      assert.doesNotThrow(() => readConfig(written), `\n${written}`);
    }
  },
};
