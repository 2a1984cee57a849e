import { listSignIns, safeLine, type SignInView, signOutOfSource, testSource } from '@sluice/contracts';
import type { Command } from 'commander';
import type { z } from 'zod';
import { profileOption } from '../input/profile.ts';
import { slug as parseSlug } from '../input/values.ts';
import { print, printList, warn } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { done, localTime } from '../output/style.ts';
import { allowReadsOf, noteOnRules } from '../permissions/source-reports.ts';
import { connect } from '../server/connection.ts';
import { describeTest, isConnected } from '../sources/describe-source.ts';
import { allowReadsOption } from '../sources/source-options.ts';
import { addSignInAppCommands } from './sign-in-app.commands.ts';
import { signInThroughBrowser } from './through-browser.ts';

interface AccountFlags {
  profile?: string;
  wholeWorkspace?: true;
}

export function addSignInCommands(group: Command): void {
  withAccount(group.command('login'))
    .description('sign in to a source with your account there; prints a link, and waits')
    .option('--register', 'register Sluice anew, if the sign-in service does not know it')
    .addOption(allowReadsOption())
    .action(login);
  withAccount(group.command('logout'))
    .description('delete a sign-in, and revoke it at the provider')
    .action(logout);
  group.command('sign-ins').description("list your sign-ins, and the whole workspace's").action(list);
  addSignInAppCommands(group);
}

function withAccount(command: Command): Command {
  return command
    .argument('<name>', "the source's slug", parseSlug)
    .addOption(profileOption('such as Work or Personal'))
    .option('--whole-workspace', 'for admins: the account of all who have none of their own');
}

function refOf(
  slug: string,
  { profile, wholeWorkspace }: AccountFlags,
): z.input<typeof signOutOfSource.input> {
  return wholeWorkspace ? { slug, account: 'workspace' } : { slug, profile };
}

function whose({ profile }: SignInView): string {
  return profile === null ? 'the whole workspace' : `the profile ${safeLine(profile)}`;
}

async function login(
  slug: string,
  flags: AccountFlags & { register?: true; allowReads?: true },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const signIn = await signInThroughBrowser(client, refOf(slug, flags), flags.register);
  const source = await withProgress(`Testing ${slug}`, client.call(testSource, { slug }));
  const note = await (flags.allowReads ? allowReadsOf : noteOnRules)(client, source);
  print(command, { ...source, ...note.json, signIn }, () => [
    done(`Signed in to ${slug} for ${whose(signIn)}.`),
    ...describeTest(source),
    ...note.lines,
  ]);
  if (!isConnected(source)) warn(`The sign-in is saved, but the test of ${slug} failed.`);
}

async function logout(slug: string, flags: AccountFlags, command: Command): Promise<void> {
  const { client } = await connect(command);
  const ended = await withProgress(
    `Signing out of ${slug}`,
    client.call(signOutOfSource, refOf(slug, flags)),
  );
  print(command, ended, () => done(`Signed out of ${slug} for ${whose(ended)}.`));
  if (ended.revoked) return;
  warn(
    `Sluice has deleted its tokens, but ${ended.issuer} did not confirm that they are revoked. You can remove Sluice in your account's settings there.`,
  );
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(
    command,
    await client.all(listSignIns, {}),
    'No sign-ins yet. Sign in with: sluice mcp login NAME',
    {
      source: (signIn) => signIn.source,
      profile: (signIn) => signIn.profile ?? '(whole workspace)',
      status: ({ status }) => ({ text: status, tone: status === 'active' ? 'green' : 'yellow' }),
      since: (signIn) => localTime(signIn.signedInAt),
      service: (signIn) => signIn.issuer,
    },
  );
}
