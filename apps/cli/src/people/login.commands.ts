import {
  acceptInvitation,
  changePassword,
  createSession,
  endSession,
  lookUpLink,
  resetPassword,
  safeLine,
  type Session,
  setUpOwner,
  SluiceError,
  whoami,
} from '@sluice/contracts';
import { homeFolder } from '@sluice/runtime';
import type { Command } from 'commander';
import { readName, readPasswords } from '../input/passwords.ts';
import { print, warn } from '../output/print.ts';
import { count, done } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { type Login, readLogin, removeLogin, writeLogin } from '../server/login-file.ts';
import { clientAt } from '../server/send.ts';
import { assertSecure, parseServerUrl } from '../server/target.ts';

export function addLoginCommands(program: Command): void {
  program
    .command('login')
    .description('use a Sluice that runs elsewhere, until you log out')
    .argument('<url>', 'its address, or an invitation, set-up or reset link')
    .option('--name <name>', 'your name there')
    .action(login);
  program.command('logout').description('end the session that login began').action(logout);
  program.command('whoami').description('say which server the commands go to, and as whom').action(identify);
  program.command('password').description('change your password and end your other sessions').action(change);
}

async function login(address: string, { name }: { name?: string }, command: Command): Promise<void> {
  const url = parseServerUrl(address, 'The URL');
  assertSecure(url, 'This would send your password');
  const { token, person, workspaces, expiresAt } = await signIn(url, name, command);
  const home = homeFolder(process.env);
  const earlier = readLogin(home);
  writeLogin(home, { url: url.origin, token: token! });
  if (earlier) await end(earlier);
  print(command, { url: url.origin, person, workspaces, expiresAt }, () =>
    done(`Logged in to ${url.origin} as ${safeLine(person)}. Commands go there until: sluice logout`),
  );
}

async function signIn(url: URL, given: string | undefined, command: Command): Promise<Session> {
  const client = clientAt(url.origin);
  const token = url.hash.slice(1);
  const purpose = token ? (await client.call(lookUpLink, { token })).purpose : undefined;
  const name = purpose === 'reset' ? '' : await readName(given);
  const label = purpose === 'reset' || purpose === 'setup' ? 'a new password' : 'your password';
  const [password] = await readPasswords(command, [{ label, isNew: !!purpose }]);
  const input = { password: password!, session: 'stored' } as const;
  if (!purpose) return client.call(createSession, { ...input, name });
  if (purpose === 'reset') return client.call(resetPassword, { ...input, token });
  return client.call(purpose === 'setup' ? setUpOwner : acceptInvitation, { ...input, token, name });
}

async function logout(_flags: object, command: Command): Promise<void> {
  const home = homeFolder(process.env);
  const stored = readLogin(home);
  removeLogin(home);
  if (stored) await end(stored);
  print(command, { url: stored?.url ?? null }, () =>
    stored ? done(`Logged out of ${stored.url}.`) : 'You are not logged in.',
  );
}

async function end({ url, token }: Login): Promise<void> {
  try {
    await clientAt(url, token).call(endSession, {});
  } catch (error) {
    if (error instanceof SluiceError && error.code === 'unauthenticated') return;
    warn(`The token for ${url} is deleted here, but its session did not end. ${(error as Error).message}`);
  }
}

async function identify(_flags: object, command: Command): Promise<void> {
  const me = await (await connect(command)).client.call(whoami, {});
  const who = me.agent ? `${me.agent}, an agent of ${me.person} in ${me.workspace},` : me.person;
  print(command, me, () => [
    safeLine(`You are ${who} at ${new URL(me.mcpUrl).origin}`),
    ...me.workspaces.map(({ slug, role }) => safeLine(`  ${role} of ${slug}`)),
  ]);
}

async function change(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const [current, password] = await readPasswords(command, [
    { label: 'your current password' },
    { label: 'a new password', isNew: true },
  ]);
  const changed = await client.call(changePassword, { currentPassword: current!, password: password! });
  print(command, changed, () =>
    done(`Changed your password, and ended ${count(changed.sessionsEnded, 'other session')}.`),
  );
}
