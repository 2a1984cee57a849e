import { createKey, listKeys, parseInput, revokeKey, safeLine } from '@sluice/contracts';
import type { Command } from 'commander';
import { profileOption } from '../input/profile.ts';
import { durationInSeconds } from '../input/values.ts';
import { fields } from '../output/layout.ts';
import { print, printList, warn } from '../output/print.ts';
import { done, localTime, paint } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import {
  type GrantFlags,
  pathOption,
  roleOption,
  sourceOption,
  toolOption,
  warnOfEmptyScope,
} from './grant-options.ts';
import { describeGrants, fallsShort } from './grants.ts';

export function addKeyCommands(program: Command): void {
  const group = program.command('key').description("make and revoke agents' API keys");
  group
    .command('create')
    .description('make a key, and its agent if that is new')
    .argument('<agent>', "the agent's name")
    .addOption(roleOption("a new agent's role (default: explorer); for a known agent, the key's ceiling"))
    .addOption(sourceOption())
    .addOption(toolOption())
    .addOption(pathOption())
    .addOption(profileOption('use your sign-ins of this profile'))
    .option('--expires <duration>', 'such as 12h or 30d (default: never)', durationInSeconds)
    .action(create);
  group.command('list').description('list keys, without their secret part').action(list);
  group
    .command('revoke')
    .description('stop a key for good')
    .argument('<id>', 'the id that "key list" shows')
    .action(revoke);
}

async function create(
  agent: string,
  flags: GrantFlags & { profile?: string; expires?: number },
  command: Command,
): Promise<void> {
  const { role, source: sources, path, tool: tools, profile, expires: expiresInSeconds } = flags;
  const { client } = await connect(command);
  const made = await client.call(createKey, { agent, role, sources, path, tools, profile, expiresInSeconds });
  const access = describeGrants(made.agentGrants);
  print(command, made, () => [
    done(`Made a key for ${made.agentCreated ? 'the new agent ' : ''}${safeLine(made.agent)}.`),
    ...fields([
      ['Id', made.id],
      ['Grants', access],
      ['Key scope', made.scope && describeGrants(made.scope)],
      ['Profile', made.profile],
      ['Expires', made.expiresAt ? localTime(made.expiresAt) : 'never'],
    ]),
    '',
    `  ${paint('bold', safeLine(made.key))}`,
    '',
    'Copy it now: it is shown only once. To set up a client, run: sluice connect CLIENT',
  ]);
  await warnOfEmptyScope(client, flags);
  if (made.agentCreated || !fallsShort(made.agentGrants, flags)) return;
  warn(
    `${made.agent} existed already, with narrower grants than you asked for (${access}), and a key cannot widen them. To change them, run: sluice agent grant`,
  );
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const keys = await client.all(listKeys, {});
  keys.sort((a, b) => Date.parse(a.createdAt) - Date.parse(b.createdAt));
  printList(command, keys, 'No keys yet. Make one with: sluice key create AGENT', {
    id: (key) => key.id,
    agent: (key) => key.agent,
    status: ({ status }) => ({ text: status, tone: status === 'active' ? 'green' : 'dim' }),
    created: (key) => localTime(key.createdAt),
    used: (key) => (key.lastUsedAt ? localTime(key.lastUsedAt) : 'never'),
    expires: (key) => (key.expiresAt ? localTime(key.expiresAt) : 'never'),
    profile: (key) => key.profile ?? '',
    scope: (key) => (key.scope ? describeGrants(key.scope) : ''),
  });
}

async function revoke(id: string, _flags: object, command: Command): Promise<void> {
  // Checked here too, so that a key pasted in place of its id never travels in a URL.
  const input = parseInput(revokeKey.input, { id });
  const { client } = await connect(command);
  const key = await client.call(revokeKey, input);
  print(command, key, () => done(safeLine(`Revoked ${key.id} of ${key.agent}.`)));
}
