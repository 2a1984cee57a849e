import { createInvitation, listInvitations, revokeInvitation, safeLine } from '@sluice/contracts';
import type { Command } from 'commander';
import { describeGrants } from '../access/grants.ts';
import { print, printList } from '../output/print.ts';
import { done, localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { describeLink, type TermFlags, termsOf, withTermOptions } from './terms.ts';

export function addInvitationCommands(program: Command): void {
  const group = program.command('invitation').description('invite people to a workspace');
  withTermOptions(group.command('create').description('make a link with which one person joins')).action(
    create,
  );
  group.command('list').description('list the invitations that are still open').action(list);
  group
    .command('revoke')
    .description('withdraw an invitation')
    .argument('<id>', 'as list shows it')
    .action(revoke);
}

async function create(flags: TermFlags, command: Command): Promise<void> {
  const { client } = await connect(command);
  const invitation = await client.call(createInvitation, termsOf(flags));
  print(command, invitation, () => [
    done(safeLine(`Send this link to the new ${invitation.role} (${describeGrants(invitation.grants)}):`)),
    ...describeLink(invitation),
  ]);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const invitations = await client.all(listInvitations, {});
  printList(command, invitations, 'No open invitations. Make one with: sluice invitation create', {
    id: (invitation) => invitation.id,
    role: (invitation) => invitation.role,
    by: (invitation) => invitation.invitedBy,
    expires: (invitation) => localTime(invitation.expiresAt),
    grants: (invitation) => describeGrants(invitation.grants),
  });
}

async function revoke(id: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  print(command, await client.call(revokeInvitation, { id }), () => done(`Withdrew ${id}.`));
}
