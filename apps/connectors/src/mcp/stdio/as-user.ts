import type { OsUser } from '@sluice/runtime';

const SETPRIV = '/usr/bin/setpriv';
const ENV = '/usr/bin/env';

interface Launch {
  command: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/**
 * The same launch as another user, with no way back. Node's own `uid` option would hand on the capabilities that
 * allow the change. Until they are dropped, the variables travel under harmless names, where an `LD_PRELOAD` does
 * nothing; `env` then takes them from there, so that no secret is among the arguments, which anyone can read.
 */
export function asUser({ uid, gid }: OsUser, { command, args, env }: Launch): Launch {
  const variables = Object.entries(env)
    .filter(([, value]) => value !== undefined)
    .map(([name, value], index) => [`V${index}`, `${name}=${value}`] as const);
  const drop = [`--reuid=${uid}`, `--regid=${gid}`, '--clear-groups', '--inh-caps=-all', '--'];
  const restore = [ENV, '-S', ['-i --', ...variables.map(([name]) => `\${${name}}`)].join(' ')];
  return {
    command: SETPRIV,
    args: [...drop, ...restore, SETPRIV, '--no-new-privs', '--', command, ...args],
    env: Object.fromEntries(variables),
  };
}
