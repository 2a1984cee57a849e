import { Button } from '@mantine/core';
import {
  listStandingApprovals,
  coveredBy,
  type StandingApprovalView,
  stringifyJson,
  withdrawApproval,
} from '@sluice/contracts';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { useAction, useList } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';
import { Listed } from '../ui/listed.tsx';
import { Page, Section } from '../ui/page.tsx';
import { NoRows } from '../ui/panel.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty, Failure } from '../ui/states.tsx';
import { useWaitingCalls } from './waiting-calls.ts';

const PREVIEW_LENGTH = 160;

export function ApprovalsPage(): ReactNode {
  const waiting = useWaitingCalls();
  const empty = (
    <Empty icon={Inbox} title="No call is waiting">
      When an agent wants to do more than it may on its own, the call appears here.
    </Empty>
  );
  return (
    <Page title="Approvals" lead="Calls that wait for a person, oldest first.">
      <Listed list={waiting} empty={empty}>
        {({ id, tool, agent, owner, createdAt, arguments: input }) => (
          <Row
            key={id}
            href={`/approvals/${id}`}
            title={<Exact>{tool}</Exact>}
            detail={
              <>
                <Exact>{agent}</Exact> (<Exact>{owner}</Exact>) · <When time={createdAt} />
              </>
            }
            preview={
              input ? <Exact>{stringifyJson(input).slice(0, PREVIEW_LENGTH)}</Exact> : 'Long arguments'
            }
          />
        )}
      </Listed>
      <StandingApprovals />
    </Page>
  );
}

function StandingApprovals(): ReactNode {
  const standing = useList(listStandingApprovals, {});
  const withdraw = useAction(withdrawApproval);
  const empty = <NoRows>None. Allowing a call for an hour or always adds one.</NoRows>;
  return (
    <Section
      title="Standing approvals"
      lead="Tools that an agent may call without asking, with any arguments."
    >
      <Failure error={withdraw.error} />
      <Listed list={standing} empty={empty}>
        {(approval) => (
          <Row
            key={approval.id}
            title={<Exact>{coveredBy(approval)}</Exact>}
            detail={<Terms {...approval} />}
            end={
              <Button
                size="xs"
                variant="default"
                flex="none"
                aria-label={`Withdraw ${approval.tool} from ${approval.agent}`}
                loading={withdraw.isPending && withdraw.variables.id === approval.id}
                onClick={() => withdraw.mutate({ id: approval.id })}
              >
                Withdraw
              </Button>
            }
          />
        )}
      </Listed>
    </Section>
  );
}

function Terms({ agent, decidedBy, expiresAt }: StandingApprovalView): ReactNode {
  return (
    <>
      <Exact>{agent}</Exact> · {expiresAt ? 'ends ' : 'always'}
      {expiresAt && <When time={expiresAt} />} · allowed by <Exact>{decidedBy}</Exact>
    </>
  );
}
