import { readFileSync } from 'node:fs';
import { DEFAULT_WORKSPACE, type SluiceClient, whoami } from '@sluice/contracts';
import { homeFolder, ownerTokenFile } from '@sluice/runtime';
import type { Command } from 'commander';
import { findHomeServer } from './home-server.ts';
import { readLogin } from './login-file.ts';
import { clientAt, send } from './send.ts';
import { SigningClient } from './signing-client.ts';
import { chooseTarget, type Target } from './target.ts';

interface Connection {
  client: SluiceClient;
  /** Whether the server shares this machine's files. */
  isLocal: boolean;
}

export function findTarget(env: NodeJS.ProcessEnv): Target {
  const home = homeFolder(env);
  const running = findHomeServer(env);
  const readToken = (): string => readFileSync(ownerTokenFile(home), 'utf8').trim();
  const login = readLogin(home);
  const own = running && { ...running, readToken };
  return chooseTarget(env, home, own, login);
}

/** Finds the server, and the workspace that `command` acts in. */
export async function connect(command: Command): Promise<Connection> {
  const { url, token, isLocal } = findTarget(process.env);

  let { workspace } = command.optsWithGlobals<{ workspace?: string }>();
  // Only the owner is sure to be in the default workspace.
  if (process.env.SLUICE_TOKEN || readLogin(homeFolder(process.env)))
    workspace ??= (await clientAt(url, token).call(whoami, {})).workspace;
  const profile = command.opts<{ profile?: string }>().profile ?? process.env.SLUICE_PROFILE;
  const client = new SigningClient(
    { url, token, profile, workspace: workspace ?? DEFAULT_WORKSPACE, send },
    command,
  );
  return { client, isLocal };
}
