import { Alert, Button, Group, Stack } from '@mantine/core';
import { type ApprovalSpan, approveCall, type SluiceError } from '@sluice/contracts';
import type { UseMutationResult } from '@tanstack/react-query';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { hasCode } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { Failure } from '../ui/states.tsx';

/** Why a change was not made. An explorer's change is held, and the person can decide it here. */
export function ChangeFailure<Output, Input>({
  of,
}: {
  of: UseMutationResult<Output, Error, Input>;
}): ReactNode {
  if (!of.isError || !hasCode(of.error, 'approval_required')) return <Failure error={of.error} />;
  const { approvalId } = (of.error as SluiceError).extra as { approvalId: string };
  return <Approval id={approvalId} onAllowed={() => of.mutate(of.variables)} />;
}

function Approval({ id, onAllowed }: { id: string; onAllowed: () => void }): ReactNode {
  const approve = useAction(approveCall);
  const choice = (label: string, span: ApprovalSpan): ReactNode => (
    <Button
      variant="default"
      loading={approve.isPending && approve.variables.for === span}
      onClick={() => approve.mutate({ id, for: span }, { onSuccess: onAllowed })}
    >
      {label}
    </Button>
  );
  return (
    <Alert color="yellow" icon={<Inbox />} title="This change waits for approval">
      <Stack gap="xs">
        Your role in this library asks before a change is made. You can decide that yourself.
        <Failure error={approve.error} />
        <Group gap="xs">
          {choice('Allow once', 'once')}
          {choice('Allow for an hour', 'hour')}
        </Group>
      </Stack>
    </Alert>
  );
}
