import { clearWebhook, setWebhook, testWebhook } from '@sluice/contracts';
import type { Command } from 'commander';
import { readSecret } from '../input/secrets.ts';
import { print } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

interface SetFlags {
  urlEnv?: string;
  allowPrivateNetworkHttp?: boolean;
}

export function addWebhookCommands(program: Command): void {
  const group = program.command('webhook').description('announce new approvals in Slack or elsewhere');
  group
    .command('set')
    .description('set the address, a secret that is read from a prompt, standard input or --url-env')
    .option('--url-env <variable>', 'the variable that holds the address')
    .option('--allow-private-network-http', 'allow http:// to a literal private IPv4 address')
    .action(set);
  group.command('test').description('send a test message').action(test);
  group.command('clear').description('stop announcing, and forget the address').action(clear);
}

async function set({ urlEnv, allowPrivateNetworkHttp }: SetFlags, command: Command): Promise<void> {
  const { client } = await connect(command);
  const url = await readSecret("the webhook's URL", '--url-env', urlEnv);
  const result = await client.call(setWebhook, { url: url.trim(), allowPrivateNetworkHttp });
  print(command, result, () => done('New approvals will be announced. To try it, run: sluice webhook test'));
}

async function test(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const result = await withProgress('Sending a test message', client.call(testWebhook, {}));
  print(command, result, () => done('The webhook took the test message.'));
}

async function clear(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  print(command, await client.call(clearWebhook, {}), () => done('Approvals are no longer announced.'));
}
