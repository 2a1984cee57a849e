import {
  CLIENT_TITLES,
  type ClientName,
  findClient,
  KEY_SETUPS,
  OAUTH_SETUPS,
  safeText,
  SluiceError,
  whoami,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { connect } from '../server/connection.ts';

const NAMES = Object.keys(CLIENT_TITLES).join(', ');

export function addConnectCommand(program: Command): void {
  program
    .command('connect')
    .description("print the set-up for an agent's client")
    .usage('[options] <client>')
    .argument('[client...]', NAMES)
    .option('--oauth', 'sign in through the browser, with no key')
    .action(printSetup);
}

async function printSetup(words: string[], { oauth }: { oauth?: boolean }, command: Command): Promise<void> {
  const name = findClient(words.join(' '));
  if (!name) throw new SluiceError('invalid_input', `Name one of these clients: ${NAMES}.`);
  const { client } = await connect(command);
  const { mcpUrl } = await client.call(whoami, {});
  const setup = oauth ? undefined : KEY_SETUPS[name]?.(mcpUrl);
  if (!setup) return printOAuthSetup(name, mcpUrl, command);
  const { workspace } = command.optsWithGlobals<{ workspace?: string }>();
  const keyCommand = `sluice key create ${name}${workspace ? ` --workspace ${workspace}` : ''}`;
  print(command, { client: name, mcpUrl, keyCommand, ...setup }, () => [
    '1. Make a key, unless you have one:',
    indented(keyCommand),
    `2. ${setup.instruction.replaceAll('\n', '\n   ')}`,
    indented(safeText(setup.snippet)),
    setup.note,
    `To sign in through the browser instead, with no key, run: sluice connect ${name} --oauth`,
  ]);
}

function printOAuthSetup(name: ClientName, mcpUrl: string, command: Command): void {
  const setup = OAUTH_SETUPS[name](mcpUrl);
  print(command, { client: name, mcpUrl, ...setup }, () => [
    setup.instruction,
    indented(safeText(setup.snippet)),
    setup.note,
    'In the browser, sign in to Sluice and choose what the client may reach.',
  ]);
}

function indented(text: string): string {
  return `\n${text.replace(/^/gm, '   ')}\n`;
}
