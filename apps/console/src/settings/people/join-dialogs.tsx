import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import {
  addMember,
  createInvitation,
  defaultRoleOf,
  type GrantView,
  MemberRole,
  type Terms,
} from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useAction } from '../../api/hooks.ts';
import { GrantsEditor, tidied } from '../../grants/grants-editor.tsx';
import { Confirm } from '../../ui/confirm.tsx';
import type { DialogProps } from '../../ui/dialog-button.tsx';
import { LinkDialog } from './link-dialog.tsx';

export function InviteDialog({ onClose }: DialogProps): ReactNode {
  const invite = useAction(createInvitation);
  const { terms, fields } = useTerms();
  if (invite.data) return <LinkDialog title="The invitation" made={invite.data} onClose={onClose} />;
  return (
    <Confirm
      opened
      size="lg"
      title="Invite a person"
      verb="Make the link"
      action={invite}
      onConfirm={() => invite.mutate(terms)}
      onClose={onClose}
    >
      {fields}
    </Confirm>
  );
}

export function AddDialog({ onClose }: DialogProps): ReactNode {
  const add = useAction(addMember);
  const [name, setName] = useInputState('');
  const { terms, fields } = useTerms();
  return (
    <Confirm
      opened
      size="lg"
      title="Add a person who has an account"
      verb="Add"
      action={add}
      onConfirm={() => add.mutate({ person: name.trim(), ...terms }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TextInput
        label="Name"
        description="Someone in another workspace that you administer, or a removed person who may use single sign-on again."
        required
        withAsterisk={false}
        autoComplete="off"
        autoCapitalize="none"
        data-autofocus
        value={name}
        onChange={setName}
      />
      {fields}
    </Confirm>
  );
}

function useTerms(): { terms: Terms; fields: ReactNode } {
  const [role, setRole] = useState<MemberRole>('member');
  const [grants, setGrants] = useState<GrantView[]>();
  const fields = (
    <>
      <NativeSelect
        label="Joins as"
        data={MemberRole.options.toReversed()}
        data-autofocus
        value={role}
        onChange={({ target }) => setRole(target.value as MemberRole)}
      />
      <Checkbox
        label={`The usual grants: ${defaultRoleOf(role)} on all sources`}
        checked={!grants}
        onChange={({ target }) =>
          setGrants(target.checked ? undefined : [{ source: null, role: defaultRoleOf(role) }])
        }
      />
      {grants && <GrantsEditor grants={grants} onChange={setGrants} />}
    </>
  );
  return { terms: { role, grants: grants && tidied(grants) }, fields };
}
