import { fillSecrets, placesOf, SourceConfig } from '@sluice/contracts';
import { extractSecrets } from './extract-secrets.ts';

const local = (rest) =>
  SourceConfig.parse({ type: 'mcp', mcp: { transport: 'stdio', command: 'node', ...rest } });
const remote = (url, headers) => SourceConfig.parse({ type: 'mcp', mcp: { url, headers } });
const filled = (config, secrets) => placesOf(config).map(([, value]) => fillSecrets(value, secrets));

test.each([
  ['a variable', local({ env: { ANY: 'planted' } })],
  ['a variable, beside a reference', local({ env: { ANY: 'planted,${secret:known},planted-too' } })],
  [
    "a variable, under the name of another's reference",
    local({ env: { known: 'planted', B: '${secret:known}' } }),
  ],
  ["an option's next argument", local({ args: ['--api-key', 'planted'] })],
  ['an option', local({ args: ['--token=planted'] })],
  ['an option, beside a reference', local({ args: ['--token=planted${secret:known}'] })],
  ['a header that is passed on', local({ args: ['--header', 'Authorization: Bearer planted'] })],
  ['a header inside an option', local({ args: ['--header=Authorization: Bearer planted'] })],
  ["a database's address", local({ args: ['--db=postgres://app:plan@ted@db.example.com/app'] })],
  ['a header', remote('https://example.com', { 'X-Anything': 'planted' })],
  ['a header, beside a reference', remote('https://example.com', { Cookie: 'a=planted; b=${secret:known}' })],
  ["a URL's password", remote('https://me:planted@example.com')],
  ["a URL's user name", remote('https://planted@example.com')],
  ["a URL's user name, with an empty password", remote('https://planted:@example.com')],
  ["a URL's user name, with a dummy password", remote('https://planted-0123456789:x@example.com')],
  ["a URL's password, after a reference", remote('https://${secret:known}:planted@example.com')],
  ["a URL's query", remote('https://example.com/?page=1&api_key=planted')],
])('a secret in %s leaves the config, and fills it as before', (_place, config) => {
  const given = { known: 'value' };
  const extracted = extractSecrets(config, given);
  expect(JSON.stringify(extracted.config)).not.toMatch(/plan|ted@/);
  expect(filled(extracted.config, extracted.secrets)).toEqual(filled(config, given));
});

test.each([
  local({ args: ['-y', 'server', '--port', '80', 'git+ssh://git@example.com/repo', '--key', '--verbose'] }),
  local({ env: { LEVEL: { plain: 'debug' }, EMPTY: '', PAIR: '${secret:a}:${secret:b}' } }),
  remote('https://example.com/?page=1', { Accept: 'text/plain', Authorization: 'Bearer ${secret:a}' }),
  remote('https://${secret:user}@example.com/?key=${secret:a}'),
])('what holds no secret stays: $mcp', (config) => {
  expect(extractSecrets(config, {})).toEqual({ config, secrets: {} });
});

test("a new value never takes a stored secret's name", () => {
  const { secrets } = extractSecrets(local({ env: { KEY: 'new', OTHER: '${secret:KEY}' } }), {});
  expect(secrets).toEqual({ 'KEY.2': 'new' });
});

test('an edit moves only the values that it changed', () => {
  const before = { args: ['--keyspace', 'shop'], env: { NODE_OPTIONS: '--no-warnings', LEVEL: 'info' } };
  const edited = local({ ...before, env: { ...before.env, LEVEL: 'debug' } });
  expect(extractSecrets(edited, {}, local(before)).secrets).toEqual({ LEVEL: 'debug' });
});

test('each of very many values under one name gets a name of its own', () => {
  const args = Array.from({ length: 50_000 }, (_item, at) => `--key=${at}`);
  const { secrets } = extractSecrets(local({ args }), { 'key.3': 'given' });
  expect(secrets).toMatchObject({ key: '0', 'key.2': '1', 'key.3': 'given', 'key.50001': '49999' });
});
