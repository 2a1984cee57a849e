import { execFile, spawn } from 'node:child_process';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { accessToken } from './oauth.js';
import { asOwner } from './owner.js';
import { launch } from './processes.js';
import { scratchFolder } from './scratch.js';

const CLI = join(import.meta.dirname, '../dist/sluice.js');
const NO_RATE_LIMIT = { SLUICE_CALLS_PER_MINUTE: '1000000000' };

const profileFlags = [];

export function profileInto(folder) {
  profileFlags.push('--cpu-prof', `--cpu-prof-dir=${folder}`);
}

/** A new install with one source, called with an agent's key. By default only its rate limit is changed. */
export async function startSluice(flags, source, { nodeFlags = [], limits = NO_RATE_LIMIT, database } = {}) {
  const home = scratchFolder();
  const env = { SLUICE_HOME: home, DATABASE_URL: database?.url, ...limits };
  let running = await serve([...profileFlags, ...nodeFlags, CLI, 'start', '--port', '0', ...flags], env);
  const { api, url, addSource, newKey } = running;
  await addSource('echo', {
    type: source.api ? 'api' : 'mcp',
    api: source.api,
    mcp: source.mcp,
    loading: 'upfront',
  });
  const keys = [];
  while (keys.length < (source.agents ?? 1)) keys.push(await newKey(`bench${keys.length || ''}`));
  if (source.rules) await api('sources/echo/permissions', { rules: source.rules }, 'PUT');
  let token;

  const install = {
    prefix: 'echo__',
    key: keys[0],
    keys,
    home,
    accessToken: () => (token ??= accessToken(url, api)),
    databaseUrl: database?.url,
    cli: (words, { input, variables } = {}) => {
      const options = { env: { ...process.env, ...env, ...variables }, maxBuffer: Infinity };
      const command = promisify(execFile)(process.execPath, [CLI, ...words], options);
      command.child.stdin.on('error', () => {}).end(input);
      return command.then(({ stdout }) => stdout);
    },
    bridge: (key) =>
      spawn(process.execPath, [CLI, 'mcp', 'serve'], { env: { ...process.env, ...env, SLUICE_KEY: key } }),
    restart: async () => ({ ...(running = await running.again()), ...install }),
    stop: async () => {
      await running.stop();
      await Promise.all([rm(home, { recursive: true, force: true }), database?.drop()]);
    },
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
  const again = () => stop().then(() => serve(args, env));
  return {
    url,
    port: Number(new URL(url).port),
    pids: { main: pid, ...services },
    ...asOwner(url, (await read('owner.token')).trim()),
    readyMs,
    stop,
    again,
  };
}
