import { Button, Group } from '@mantine/core';
import { type ApprovalView, withdrawApproval } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';
import { Notice } from '../ui/notice.tsx';
import { Failure } from '../ui/states.tsx';
import { useWaitingCalls } from './waiting-calls.ts';

const ALLOWED = { once: 'Allowed once', hour: 'Allowed for an hour', always: 'Always allowed' };

const OUTCOMES = {
  approved: { color: 'green', title: undefined, effect: 'The call runs when the agent comes back for it.' },
  used: { color: 'green', title: undefined, effect: 'The agent has made the call.' },
  denied: { color: 'red', title: 'Denied', effect: 'The call did not run.' },
  withdrawn: { color: 'gray', title: 'Withdrawn', effect: 'The agent has to ask again.' },
  expired: { color: 'gray', title: 'Expired', effect: 'The agent has to ask again.' },
  voided: {
    color: 'gray',
    title: 'Ended by a restore',
    effect: 'The call may have run before the backup was restored. The agent has to ask again.',
  },
} as const;

export function Outcome({ approval }: { approval: ApprovalView }): ReactNode {
  const { id, status, decidedBy, decidedAt, reason } = approval;
  const next = useWaitingCalls().data?.find((waiting) => waiting.id !== id);
  const withdraw = useAction(withdrawApproval);
  if (status === 'pending') return null;
  const { color, title = ALLOWED[approval.for ?? 'once'], effect } = OUTCOMES[status];
  return (
    <Notice color={color} title={title}>
      <div>
        {color !== 'gray' && decidedBy && decidedAt && (
          <>
            By <Exact>{decidedBy}</Exact>, <When time={decidedAt} />.{' '}
          </>
        )}
        {effect}
      </div>
      {reason && (
        <div>
          Reason: <Exact>{reason}</Exact>
        </div>
      )}
      <Failure error={withdraw.error} />
      <Group gap="xs">
        {next && (
          <Button component={Link} href={`/approvals/${next.id}`}>
            Next call
          </Button>
        )}
        {status === 'approved' && (
          <Button variant="default" loading={withdraw.isPending} onClick={() => withdraw.mutate({ id })}>
            Withdraw
          </Button>
        )}
      </Group>
    </Notice>
  );
}
