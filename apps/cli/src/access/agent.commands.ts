import { listAgents, removeAgent, type Role, safeLine, setAgentGrants, SluiceError } from '@sluice/contracts';
import type { Command } from 'commander';
import { print, printList } from '../output/print.ts';
import { done, localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import {
  type GrantFlags,
  grantsFrom,
  pathOption,
  roleOption,
  sourceOption,
  toolOption,
  warnOfEmptyScope,
} from './grant-options.ts';
import { describeGrants, mergeGrants } from './grants.ts';

export function addAgentCommands(program: Command): void {
  const group = program.command('agent').description('list agents and change what they may do');
  group.command('list').description('list agents and their grants').action(list);
  group
    .command('grant')
    .description("replace an agent's grants")
    .argument('<agent>', "the agent's name")
    .addOption(roleOption('what it may do').default('explorer'))
    .addOption(sourceOption())
    .addOption(toolOption())
    .addOption(pathOption())
    .option('--add', 'keep its grants on other sources')
    .action(grant);
  group
    .command('remove')
    .description('delete an agent and its keys')
    .argument('<agent>', "the agent's name")
    .action(remove);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const agents = await client.all(listAgents, {});
  printList(command, agents, 'No agents yet. Make one with: sluice key create AGENT', {
    agent: (agent) => agent.name,
    owner: (agent) => agent.owner,
    created: (agent) => localTime(agent.createdAt),
    used: (agent) => (agent.lastUsedAt ? localTime(agent.lastUsedAt) : 'never'),
    grants: (agent) => describeGrants(agent.grants),
  });
}

async function grant(
  agent: string,
  { add, ...flags }: GrantFlags & { role: Role; add?: boolean },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const agents = add ? await client.all(listAgents, {}) : [];
  const earlier = agents.find(({ name }) => name === agent);
  if (add && !earlier)
    throw new SluiceError('agent_not_found', `No agent is named "${agent}". See: sluice agent list`);
  const changed = await client.call(setAgentGrants, {
    agent,
    grants: mergeGrants(earlier?.grants ?? [], grantsFrom(flags)),
  });
  print(command, changed, () => done(safeLine(`${changed.name} is now ${describeGrants(changed.grants)}.`)));
  await warnOfEmptyScope(client, flags);
}

async function remove(agent: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const removed = await client.call(removeAgent, { agent });
  print(command, removed, () => done(`Removed ${safeLine(removed.name)} and its keys.`));
}
