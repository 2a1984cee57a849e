import { disconnectClient, listClients, parseInput, safeLine } from '@sluice/contracts';
import type { Command } from 'commander';
import { print, printList } from '../output/print.ts';
import { done, localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { describeGrants } from './grants.ts';

export function addClientCommands(program: Command): void {
  const group = program.command('client').description('see and end the clients that signed in through OAuth');
  group.command('list').description('list connected clients').action(list);
  group
    .command('disconnect')
    .description("end a client's tokens; its agent stays")
    .argument('<id>', 'the id that "client list" shows')
    .action(disconnect);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const connected = await client.all(listClients, {});
  printList(command, connected, 'No client has signed in. To set one up, run: sluice connect CLIENT', {
    id: (each) => each.id,
    client: (each) => each.client,
    host: (each) => each.redirectHost,
    agent: (each) => each.agent,
    owner: (each) => each.owner,
    connected: (each) => localTime(each.createdAt),
    scope: (each) => describeGrants(each.scope),
  });
}

async function disconnect(id: string, _flags: object, command: Command): Promise<void> {
  const input = parseInput(disconnectClient.input, { id });
  const { client } = await connect(command);
  const ended = await client.call(disconnectClient, input);
  print(command, ended, () => done(safeLine(`Disconnected ${ended.client}, which acted as ${ended.agent}.`)));
}
