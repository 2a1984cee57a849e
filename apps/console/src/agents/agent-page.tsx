import { Button } from '@mantine/core';
import { type OutputOf, removeAgent, setAgentGrants, showAgent } from '@sluice/contracts';
import { Bot, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { useAction, useLive } from '../api/hooks.ts';
import { describeGrants } from '../grants/describe-grants.ts';
import { GrantsSection } from '../grants/grants-section.tsx';
import { useMe } from '../people/session.ts';
import { When } from '../text/when.tsx';
import { OneItem } from '../ui/one-item.tsx';
import { Page, Section } from '../ui/page.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { Empty } from '../ui/states.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { ClientsOf } from './clients.tsx';
import { KeysOf } from './keys.tsx';
import { LastUse } from './last-use.tsx';
import { agentPath } from './paths.ts';

export function AgentPage({ name }: { name: string }): ReactNode {
  const query = useLive(showAgent, { agent: name });
  const agent = query.data;
  const gone = (
    <Empty icon={Bot} title="No such agent">
      It was removed, or it is not yours.
    </Empty>
  );
  return (
    <Page
      title={name}
      back={{ href: '/agents', label: 'Agents' }}
      lead={
        agent && (
          <>
            <LastUse time={agent.lastUsedAt} /> · made by {agent.owner} <When time={agent.createdAt} />
          </>
        )
      }
    >
      <OneItem query={query} missing={['agent_not_found', gone]}>
        {(found) => <Parts {...found} />}
      </OneItem>
    </Page>
  );
}

function Parts({ name, owner, grants, ownerGrants }: OutputOf<typeof showAgent>): ReactNode {
  const [, navigate] = useLocation();
  const isOwn = useMe().data?.person === owner;
  const save = useAction(setAgentGrants);
  const newKey = (
    <Button component={Link} href={`${agentPath(name)}/new-key`} size="xs" leftSection={<Plus size={14} />}>
      New key
    </Button>
  );
  return (
    <>
      <Section
        title="Keys"
        lead={
          isOwn
            ? 'A key is shown once, when it is made.'
            : `Only ${owner} can make one, since it acts in their name.`
        }
        aside={isOwn && newKey}
      >
        <KeysOf agent={name} />
      </Section>
      <Section
        title="Connected clients"
        lead={
          <>
            Programs that signed in through the browser. See{' '}
            <TextLink href="/agents/set-up">the set-up for each client</TextLink>.
          </>
        }
      >
        <ClientsOf agent={name} />
      </Section>
      <GrantsSection
        holder={name}
        lead={`It never gets more than its owner, who is ${describeGrants(ownerGrants)}.`}
        grants={grants}
        action={save}
        onSave={(changed, then) => save.mutate({ agent: name, grants: changed }, then)}
      />
      <div>
        <RemoveButton
          label="Remove agent"
          title={`Remove ${name}?`}
          operation={removeAgent}
          input={{ agent: name }}
          onDone={() => navigate('/agents', { replace: true })}
        >
          Its keys and connected clients stop working at once. Its records stay in the audit log.
        </RemoveButton>
      </div>
    </>
  );
}
