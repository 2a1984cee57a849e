import { execFile, spawn } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { accessToken } from './oauth.js';
import { launch } from './processes.js';

const CLI = join(import.meta.dirname, '../dist/sluice.js');

/** A new install with one source, called with an agent's key. Only the rate limit differs from the defaults. */
export async function startSluice(flags, source, nodeFlags) {
  const home = await mkdtemp(join(tmpdir(), 'sluice-bench-'));
  const env = { SLUICE_HOME: home, SLUICE_CALLS_PER_MINUTE: '1000000000' };
  let running = await serve([...nodeFlags, CLI, 'start', '--port', '0', ...flags], env);
  const { api, url } = running;
  const added = await api('sources', {
    slug: 'echo',
    config: { type: source.api ? 'api' : 'mcp', api: source.api, mcp: source.mcp, loading: 'upfront' },
  });
  if (added.connectionStatus !== 'connected') throw new Error(`the source failed: ${added.connectionError}`);
  const keys = [];
  while (keys.length < (source.agents ?? 1))
    keys.push((await api('keys', { agent: `bench${keys.length || ''}`, role: 'explorer' })).key);
  if (source.rules) await api('sources/echo/permissions', { rules: source.rules }, 'PUT');
  let token;

  const install = {
    prefix: 'echo__',
    key: keys[0],
    keys,
    home,
    accessToken: () => (token ??= accessToken(url, api)),
    cli: (...words) =>
      promisify(execFile)(process.execPath, [CLI, ...words], {
        env: { ...process.env, ...env },
        maxBuffer: Infinity,
      }),
    spawn: (words, more) =>
      spawn(process.execPath, [CLI, ...words], { env: { ...process.env, ...env, ...more } }),
    countAudited: () => countAudited(api),
    restart: async () => ({ ...(running = await running.again()), ...install }),
    stop: () => running.stop().then(() => rm(home, { recursive: true, force: true })),
  };
  return { ...running, ...install };
}

async function serve(args, env) {
  const read = (name) => readFile(join(env.SLUICE_HOME, name), 'utf8');
  const { pid, ready, readyMs, stop } = await launch(
    args,
    () => read('server.json').then(JSON.parse, () => undefined),
    env,
  );
  const { url, services } = ready;
  const api = ownerApi(url, (await read('owner.token')).trim());
  const again = () => stop().then(() => serve(args, env));
  return {
    url,
    port: Number(new URL(url).port),
    pids: { main: pid, ...services },
    api,
    readyMs,
    stop,
    again,
  };
}

function ownerApi(url, token) {
  return async (path, body, method = 'POST') => {
    const response = await fetch(`${url}/api/v1/workspaces/default/${path}`, {
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      ...(body && { method, body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${await response.text()}`);
    return response.json();
  };
}

async function countAudited(api) {
  let count = 0;
  let cursor;
  do {
    const page = await api(`audit?limit=1000${cursor ? `&cursor=${cursor}` : ''}`);
    count += page.items.filter(({ kind, outcome }) => kind === 'call' && outcome === 'ok').length;
    cursor = page.nextCursor;
  } while (cursor);
  return count;
}
