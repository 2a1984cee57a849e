import { Group, Text } from '@mantine/core';
import {
  changeMember,
  createPasswordReset,
  defaultRoleOf,
  type MemberView,
  removeMember,
  showMember,
} from '@sluice/contracts';
import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import { useAction, useLive } from '../../api/hooks.ts';
import { GrantsSection } from '../../grants/grants-section.tsx';
import { refreshMe, useMe } from '../../people/session.ts';
import { useWorkspace } from '../../shell/workspace.ts';
import { When } from '../../text/when.tsx';
import { Confirm } from '../../ui/confirm.tsx';
import { DialogButton, type DialogProps } from '../../ui/dialog-button.tsx';
import { OneItem } from '../../ui/one-item.tsx';
import { Page, Section } from '../../ui/page.tsx';
import { RemoveButton } from '../../ui/remove-button.tsx';
import { Row, Rows } from '../../ui/rows.tsx';
import { Empty } from '../../ui/states.tsx';
import { LinkDialog } from './link-dialog.tsx';

const PEOPLE = '/settings/people';
const ROLES = {
  admin: {
    title: 'Admin',
    detail: "Manages sources, people and everyone's agents, and reads the audit log.",
    other: 'member',
    verb: 'Make a member',
  },
  member: {
    title: 'Member',
    detail: 'Makes and manages their own agents.',
    other: 'admin',
    verb: 'Make an admin',
  },
} as const;

export function PersonPage({ name }: { name: string }): ReactNode {
  const query = useLive(showMember, { person: name });
  const gone = (
    <Empty icon={UserRound} title="No such person">
      Nobody of that name is in this workspace.
    </Empty>
  );
  return (
    <Page
      title={name}
      back={{ href: PEOPLE, label: 'People' }}
      lead={
        query.data && (
          <>
            Joined <When time={query.data.joinedAt} />
          </>
        )
      }
    >
      <OneItem query={query} missing={['person_not_found', gone]}>
        {(member) => <Parts {...member} />}
      </OneItem>
    </Page>
  );
}

function Parts({ name, role, grants }: MemberView): ReactNode {
  const [, navigate] = useLocation();
  const { slug } = useWorkspace();
  const isSelf = useMe().data?.person === name;
  const save = useAction(changeMember);
  const { title, detail, verb } = ROLES[role];
  return (
    <>
      <Section title="Role">
        <Rows>
          <Row
            title={title}
            detail={detail}
            end={
              <DialogButton label={verb} size="xs">
                {(dialog) => <RoleDialog name={name} role={role} {...dialog} />}
              </DialogButton>
            }
          />
        </Rows>
      </Section>
      <GrantsSection
        holder={name}
        lead="They bound this person's own calls and those of all their agents, which follow a change at once."
        grants={grants}
        action={save}
        onSave={(changed, then) => save.mutate({ person: name, grants: changed }, then)}
      />
      <Group gap="xs">
        <DialogButton label="Reset password">
          {(dialog) => <ResetDialog name={name} {...dialog} />}
        </DialogButton>
        <RemoveButton
          label={isSelf ? 'Leave workspace' : 'Remove person'}
          title={isSelf ? `Leave ${slug}?` : `Remove ${name} from ${slug}?`}
          operation={removeMember}
          input={{ person: name }}
          onDone={() => (isSelf ? location.assign('/') : navigate(PEOPLE, { replace: true }))}
        >
          The agents and keys of {name} in this workspace are deleted. If it is their last workspace, their
          account goes too.
        </RemoveButton>
      </Group>
    </>
  );
}

function RoleDialog({ name, role, onClose }: Pick<MemberView, 'name' | 'role'> & DialogProps): ReactNode {
  const change = useAction(changeMember, refreshMe);
  // Fixed when the dialog opens: the page is live, and must not turn the question round.
  const [{ other, verb }] = useState(ROLES[role]);
  return (
    <Confirm
      opened
      title={`Change the role of ${name}?`}
      verb={verb}
      action={change}
      onConfirm={() => change.mutate({ person: name, role: other }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <Text size="sm">
        Their grants are replaced by the new role's usual one: {defaultRoleOf(other)} on all sources. You can
        edit that afterwards.
      </Text>
    </Confirm>
  );
}

function ResetDialog({ name, onClose }: { name: string } & DialogProps): ReactNode {
  const reset = useAction(createPasswordReset);
  if (reset.data)
    return <LinkDialog title={`The reset link for ${name}`} made={reset.data} onClose={onClose} />;
  return (
    <Confirm
      opened
      title={`Reset the password of ${name}?`}
      verb="Make the link"
      action={reset}
      onConfirm={() => reset.mutate({ person: name })}
      onClose={onClose}
    >
      <Text size="sm">
        You get a link with which they set a new one. The old password works until then. Using the link ends
        their sessions and disconnects their clients; their keys keep working.
      </Text>
    </Confirm>
  );
}
