import { NativeSelect } from '@mantine/core';
import { type Role, ROLES } from '@sluice/contracts';
import type { ReactNode } from 'react';

export const ROLE_MEANINGS: Record<Role, string> = {
  reader: 'Only reads.',
  explorer: 'Reads, and asks before a change that no rule allows.',
  editor: 'Reads and edits, and asks before other actions.',
  operator: 'Does everything without asking.',
};

export function RoleField({ role, onChange }: { role: Role; onChange: (role: Role) => void }): ReactNode {
  return (
    <NativeSelect
      label="Role"
      description={ROLE_MEANINGS[role]}
      data={ROLES}
      value={role}
      onChange={({ target }) => onChange(target.value as Role)}
    />
  );
}
