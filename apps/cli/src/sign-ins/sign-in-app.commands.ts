import { readFile } from 'node:fs/promises';
import {
  listSignInApps,
  readGoogleClient,
  removeSignInApp,
  safeLine,
  setSignInApp,
  type SignInAppView,
  SluiceError,
} from '@sluice/contracts';
import { Argument, type Command, Option } from 'commander';
import { readSecret } from '../input/secrets.ts';
import { fields } from '../output/layout.ts';
import { print, printList, warn } from '../output/print.ts';
import { done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

const SERVICE = "google, slack, microsoft, or a sign-in service's issuer address";
const ANY_LOOPBACK = 'any loopback address';

interface AddFlags {
  clientId: string;
  clientSecretEnv?: string;
  public?: true;
}

export function addSignInAppCommands(mcp: Command): void {
  const group = mcp
    .command('sign-in-app')
    .description('OAuth apps, for services where Sluice cannot register itself');
  group
    .command('import')
    .description("store the OAuth client in a file from Google's console")
    .addArgument(new Argument('<service>', 'whose file it is').choices(['google']))
    .argument('<file>', 'of a "Desktop app" or a "Web application" client')
    .action(importFile);
  group
    .command('add')
    .description('store a client id, and a secret from a prompt or standard input')
    .argument('<service>', SERVICE)
    .requiredOption('--client-id <id>', "the app's client id")
    .option('--client-secret-env <variable>', 'take the secret from this variable')
    .addOption(new Option('--public', 'the app has no secret').conflicts('clientSecretEnv'))
    .action(add);
  group.command('list').description('list the apps, without their secrets').action(list);
  group.command('remove').description('delete an app').argument('<service>', SERVICE).action(remove);
}

async function importFile(_service: string, file: string, _flags: object, command: Command): Promise<void> {
  const bytes = await readFile(file).catch((error: Error) => {
    throw new SluiceError('invalid_input', `Cannot read the file: ${error.message}`);
  });
  const { app, redirectUris } = readGoogleClient(new TextDecoder().decode(bytes));
  const { client } = await connect(command);
  const saved = await client.call(setSignInApp, app);
  printSaved(command, saved);
  if (saved.redirectUri === null || redirectUris.includes(saved.redirectUri)) return;
  warn(
    `The file does not list ${saved.redirectUri}. Add it to the client's authorised redirect URIs, or Google will refuse the sign-in.`,
  );
}

async function add(service: string, flags: AddFlags, command: Command): Promise<void> {
  const { client } = await connect(command);
  const clientSecret = flags.public
    ? undefined
    : (await readSecret('the client secret', '--client-secret-env', flags.clientSecretEnv)).trim();
  printSaved(command, await client.call(setSignInApp, { service, clientId: flags.clientId, clientSecret }));
}

function printSaved(command: Command, app: SignInAppView): void {
  print(command, app, () => [
    done(`Saved the sign-in app for ${safeLine(app.issuer)}.`),
    ...fields([
      ['Client id', app.clientId],
      ['Redirect URI', app.redirectUri ?? ANY_LOOPBACK],
      ['Next step', 'sluice mcp login NAME'],
    ]),
  ]);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(command, await client.all(listSignInApps, {}), 'No sign-in apps. Most services need none.', {
    service: (app) => app.issuer,
    client: (app) => app.clientId,
    redirect: (app) => app.redirectUri ?? ANY_LOOPBACK,
  });
}

async function remove(service: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const app = await client.call(removeSignInApp, { service });
  print(command, app, () => done(`Removed the sign-in app for ${safeLine(app.issuer)}.`));
}
