import { clearSso, setSso, showSso, type SsoView } from '@sluice/contracts';
import type { Command } from 'commander';
import { readSecret } from '../input/secrets.ts';
import { fields } from '../output/layout.ts';
import { print } from '../output/print.ts';
import { done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

interface SetFlags {
  issuer: string;
  clientId: string;
  domain: string[];
  clientSecretEnv?: string;
}

export function addSsoCommands(program: Command): void {
  const group = program.command('sso').description('let people sign in through an OpenID Connect provider');
  group
    .command('set')
    .description('set the provider; its secret is read from a prompt, standard input or --client-secret-env')
    .requiredOption('--issuer <url>', "the provider's issuer, such as https://accounts.google.com")
    .requiredOption('--client-id <id>', "Sluice's id at the provider")
    .requiredOption('--domain <domain...>', 'an e-mail domain whose people may sign in')
    .option('--client-secret-env <variable>', 'the variable that holds the client secret')
    .action(set);
  group.command('show').description('show the provider, and the redirect address to register').action(show);
  group.command('clear').description('stop single sign-on, and forget the secret').action(clear);
}

async function set(
  { issuer, clientId, domain: domains, clientSecretEnv }: SetFlags,
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const clientSecret = await readSecret('the client secret', '--client-secret-env', clientSecretEnv);
  const view = await client.call(setSso, { issuer, clientId, clientSecret, domains });
  print(command, view, () => [done('The sign-in page now offers single sign-on.'), ...describe(view)]);
}

async function show(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const view = await client.call(showSso, {});
  print(command, view, () => describe(view));
}

async function clear(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  print(command, await client.call(clearSso, {}), () => done('Single sign-on is off.'));
}

function describe({ redirectUri, provider }: SsoView): string[] {
  return fields([
    ['Issuer', provider?.issuer ?? 'none; run: sluice sso set'],
    ['Client id', provider?.clientId],
    ['Domains', provider?.domains.join(', ')],
    ['New people join', provider?.workspace],
    ['Redirect URI', redirectUri],
  ]);
}
