import {
  addMember,
  changeMember,
  createPasswordReset,
  listMembers,
  MemberRole,
  type MemberView,
  removeMember,
  safeLine,
  SluiceError,
} from '@sluice/contracts';
import { homeFolder } from '@sluice/runtime';
import { Argument, type Command } from 'commander';
import {
  type GrantFlags,
  pathOption,
  roleOption,
  sourceOption,
  toolOption,
} from '../access/grant-options.ts';
import { describeGrants, mergeGrants } from '../access/grants.ts';
import { print, printList } from '../output/print.ts';
import { count, done, localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { homeServerUrl } from '../server/home-server.ts';
import { createHostLink } from '../server/host-link.ts';
import { describeLink, type TermFlags, termsOf, withTermOptions } from './terms.ts';

export function addPersonCommands(program: Command): void {
  const group = program
    .command('person')
    .description('list the people in a workspace and change what they may do');
  const about = (name: string, description: string): Command =>
    group.command(name).description(description).argument('<name>', "the person's name");
  group.command('list').description('list people, their roles and their grants').action(list);
  withTermOptions(about('add', 'add a person from another workspace that you administer')).action(add);
  about('role', 'make a person an admin or a member')
    .addArgument(new Argument('<role>').choices(MemberRole.options))
    .action(setRole);
  about('grant', "replace a person's grants, which also bound their agents")
    .addOption(roleOption('what they may do').default('explorer'))
    .addOption(sourceOption())
    .addOption(toolOption())
    .addOption(pathOption())
    .option('--add', 'keep their grants on other sources')
    .action(grant);
  about('remove', 'take a person out, and delete their agents and keys').action(remove);
  group
    .command('reset')
    .description('make a link with which a person sets a new password')
    .argument('[name]', "the person's name; with --from-host the default is the owner")
    .option('--from-host', "on the server's machine: rely on write access to its home, not on a sign-in")
    .action(reset);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(command, await client.all(listMembers, {}), 'Nobody is here.', {
    person: (member) => member.name,
    role: (member) => member.role,
    joined: (member) => localTime(member.joinedAt),
    grants: (member) => describeGrants(member.grants),
  });
}

async function add(person: string, flags: TermFlags, command: Command): Promise<void> {
  const { client } = await connect(command);
  printMember(command, await client.call(addMember, { person, ...termsOf(flags) }));
}

async function setRole(person: string, role: MemberRole, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printMember(command, await client.call(changeMember, { person, role }));
}

async function grant(person: string, flags: GrantFlags & { add?: boolean }, command: Command): Promise<void> {
  const { client } = await connect(command);
  const members = flags.add ? await client.all(listMembers, {}) : [];
  const earlier = members.find(({ name }) => name === person);
  if (flags.add && !earlier) {
    throw new SluiceError('person_not_found', `Nobody here is named "${person}". See: sluice person list`);
  }
  const grants = mergeGrants(earlier?.grants ?? [], termsOf(flags).grants!);
  printMember(command, await client.call(changeMember, { person, grants }));
}

async function remove(person: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const removed = await client.call(removeMember, { person });
  print(command, removed, () =>
    done(`Removed ${safeLine(removed.name)} and ${count(removed.agentsRemoved, 'agent')}.`),
  );
}

async function reset(
  name: string | undefined,
  { fromHost }: { fromHost?: boolean },
  command: Command,
): Promise<void> {
  if (!fromHost && !name) throw new SluiceError('invalid_input', "Give the person's name, or --from-host.");
  const made = await (fromHost
    ? createHostLink(homeFolder(process.env), homeServerUrl(process.env), { name })
    : (await connect(command)).client.call(createPasswordReset, { person: name! }));
  print(command, made, () => [
    done(safeLine(`This link sets the password of ${made.person}:`)),
    ...describeLink(made),
  ]);
}

function printMember(command: Command, member: MemberView): void {
  const role = member.role === 'admin' ? 'an admin' : 'a member';
  print(command, member, () =>
    done(safeLine(`${member.name} is now ${role}, and ${describeGrants(member.grants)}.`)),
  );
}
