import { Badge, Group } from '@mantine/core';
import {
  type InvitationView,
  listInvitations,
  listMembers,
  type MemberView,
  revokeInvitation,
} from '@sluice/contracts';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../../api/hooks.ts';
import { describeGrants } from '../../grants/describe-grants.ts';
import { useMe } from '../../people/session.ts';
import { When } from '../../text/when.tsx';
import { DialogButton } from '../../ui/dialog-button.tsx';
import { Listed } from '../../ui/listed.tsx';
import { RemoveButton } from '../../ui/remove-button.tsx';
import { SearchedList } from '../../ui/searched-list.tsx';
import { Section } from '../../ui/page.tsx';
import { NoRows } from '../../ui/panel.tsx';
import { Row } from '../../ui/rows.tsx';
import { AddDialog, InviteDialog } from './join-dialogs.tsx';

export function People(): ReactNode {
  const controls = (
    <Group gap="xs">
      <DialogButton label="Add by name" size="xs">
        {(dialog) => <AddDialog {...dialog} />}
      </DialogButton>
      <DialogButton label="Invite" size="xs" variant="filled" leftSection={<Plus size={14} />}>
        {(dialog) => <InviteDialog {...dialog} />}
      </DialogButton>
    </Group>
  );
  return (
    <>
      <Section
        title="People"
        lead="A member runs their own agents. An admin also manages sources and people."
        aside={controls}
      >
        <SearchedList operation={listMembers} label="Search by name" empty={null}>
          {(member) => <MemberRow key={member.name} {...member} />}
        </SearchedList>
      </Section>
      <Section
        title="Open invitations"
        lead="Each link lets one person in. It is shown only when it is made."
      >
        <Listed list={useList(listInvitations, {})} empty={<NoRows>No invitation is open.</NoRows>}>
          {(invitation) => <InvitationRow key={invitation.id} {...invitation} />}
        </Listed>
      </Section>
    </>
  );
}

function MemberRow({ name, role, grants, joinedAt }: MemberView): ReactNode {
  return (
    <Row
      href={`/settings/people/${encodeURI(name)}`}
      title={useMe().data?.person === name ? `${name} (you)` : name}
      detail={
        <>
          Joined <When time={joinedAt} /> · {describeGrants(grants)}
        </>
      }
      end={<Badge color={role === 'admin' ? 'blue' : 'gray'}>{role}</Badge>}
    />
  );
}

function InvitationRow({ id, role, grants, invitedBy, expiresAt }: InvitationView): ReactNode {
  const whom = role === 'admin' ? 'an admin' : 'a member';
  return (
    <Row
      title={`For ${whom}`}
      detail={
        <>
          From {invitedBy} · expires <When time={expiresAt} /> · {describeGrants(grants)}
        </>
      }
      end={
        <RemoveButton
          size="xs"
          label="Withdraw"
          subject={`the invitation for ${whom}`}
          title="Withdraw this invitation?"
          operation={revokeInvitation}
          input={{ id }}
        >
          Its link stops working at once.
        </RemoveButton>
      }
    />
  );
}
