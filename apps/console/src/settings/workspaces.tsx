import { Badge } from '@mantine/core';
import { createWorkspace, Slug } from '@sluice/contracts';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction } from '../api/hooks.ts';
import { refreshMe, useMe } from '../people/session.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { DialogButton, type DialogProps } from '../ui/dialog-button.tsx';
import { Section } from '../ui/page.tsx';
import { Row, Rows } from '../ui/rows.tsx';
import { NameDialog } from './name-dialog.tsx';
import { useRunsInstall } from './runs-install.ts';

export function Workspaces(): ReactNode {
  const current = useWorkspace();
  const { workspaces } = useMe().data!;
  const create = useRunsInstall() && (
    <DialogButton label="New workspace" size="xs" variant="filled" leftSection={<Plus size={14} />}>
      {(dialog) => <NewWorkspace {...dialog} />}
    </DialogButton>
  );
  return (
    <Section
      title="Your workspaces"
      lead="Each has its own sources, agents, secrets and people. Nothing crosses between them."
      aside={create}
    >
      <Rows>
        {workspaces.map(({ slug, role }) => (
          <Row
            key={slug}
            href={`~/w/${slug}`}
            title={slug}
            detail={role === 'admin' ? 'You are an admin' : 'You are a member'}
            end={slug === current.slug && <Badge color="gray">Current</Badge>}
          />
        ))}
      </Rows>
    </Section>
  );
}

function NewWorkspace({ onClose }: DialogProps): ReactNode {
  const create = useAction(createWorkspace, refreshMe);
  return (
    <NameDialog
      title="New workspace"
      verb="Make it"
      description="Lower-case letters, digits and hyphens. It cannot be changed later. You become its admin."
      schema={Slug}
      action={create}
      onSubmit={(slug) => create.mutate({ slug }, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}
