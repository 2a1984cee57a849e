import { Badge } from '@mantine/core';
import type { GrantView } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { Exact } from '../text/exact.tsx';
import { Confirm } from '../ui/confirm.tsx';
import { DialogButton, type DialogProps } from '../ui/dialog-button.tsx';
import { Section } from '../ui/page.tsx';
import { NoRows } from '../ui/panel.tsx';
import { Row, Rows } from '../ui/rows.tsx';
import { GrantsEditor, tidied } from './grants-editor.tsx';
import { ROLE_MEANINGS } from './role-field.tsx';

interface Saving {
  /** Whose they are. */
  holder: string;
  grants: GrantView[];
  action: { isPending: boolean; error: Error | null; reset: () => void };
  onSave: (grants: GrantView[], then: { onSuccess: () => void }) => void;
}

/** An agent's or a person's grants, and the dialog that replaces them. */
export function GrantsSection({ lead, ...saving }: Saving & { lead: ReactNode }): ReactNode {
  const edit = (
    <DialogButton label="Edit grants" size="xs">
      {(dialog) => <GrantsDialog {...saving} {...dialog} />}
    </DialogButton>
  );
  return (
    <Section title="Grants" lead={lead} aside={edit}>
      {saving.grants.length === 0 ? (
        <NoRows>None, so no source can be reached.</NoRows>
      ) : (
        <Rows>
          {saving.grants.map((grant, place) => (
            <GrantRow key={place} {...grant} />
          ))}
        </Rows>
      )}
    </Section>
  );
}

function GrantRow({ source, role, path, tools }: GrantView): ReactNode {
  const limits = [path && `Only under ${path}.`, tools && `Only ${tools.join(', ')}.`];
  return (
    <Row
      title={source ?? 'All sources'}
      detail={<Exact>{[ROLE_MEANINGS[role], ...limits].filter(Boolean).join(' ')}</Exact>}
      end={<Badge color={role === 'operator' ? 'yellow' : 'gray'}>{role}</Badge>}
    />
  );
}

function GrantsDialog({ holder, grants, action, onSave, onClose }: Saving & DialogProps): ReactNode {
  const [draft, setDraft] = useState(grants);
  return (
    <Confirm
      opened
      size="lg"
      title={`Grants of ${holder}`}
      verb="Save"
      action={action}
      onConfirm={() => onSave(tidied(draft), { onSuccess: onClose })}
      onClose={() => {
        action.reset();
        onClose();
      }}
    >
      <GrantsEditor grants={draft} onChange={setDraft} />
    </Confirm>
  );
}
