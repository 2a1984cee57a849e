import { Button, Text } from '@mantine/core';
import { createKey, listKeys, listSources, type OutputOf } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useAction, useAll, useLive } from '../api/hooks.ts';
import { describeGrants } from '../grants/describe-grants.ts';
import { Copyable } from '../ui/copyable.tsx';
import { Notice } from '../ui/notice.tsx';
import { Page, Section } from '../ui/page.tsx';
import { Panel } from '../ui/panel.tsx';
import { Loaded } from '../ui/states.tsx';
import { ClientSetup } from './client-setup.tsx';
import { KeyForm } from './key-form.tsx';
import { agentPath } from './paths.ts';

type MadeKey = OutputOf<typeof createKey>;

/** Without `agent`, it makes the agent too. */
export function NewKeyPage({ agent }: { agent?: string }): ReactNode {
  const create = useAction(createKey);
  const sources = useAll(listSources, {});
  return (
    <Page
      title={agent ? `New key for ${agent}` : 'New agent'}
      back={agent ? { href: agentPath(agent), label: agent } : { href: '/agents', label: 'Agents' }}
      lead={
        !agent &&
        !create.data &&
        'It comes with a key. Give each client or script its own agent, so that you can tell them apart and stop one alone.'
      }
    >
      {create.data ? (
        <Made made={create.data} wasNamed={Boolean(agent)} />
      ) : (
        <Loaded query={sources}>
          {(all) => <KeyForm agent={agent} sources={all} action={create} onSubmit={create.mutate} />}
        </Loaded>
      )}
    </Page>
  );
}

function Made({ made, wasNamed }: { made: MadeKey; wasNamed: boolean }): ReactNode {
  const { agent, agentCreated, agentGrants, scope } = made;
  return (
    <>
      <Notice color="green" title="Copy the key now: it is shown only once">
        <Text size="sm">
          {agent} {agentCreated || wasNamed ? 'is' : 'existed already, and stays'}{' '}
          {describeGrants(agentGrants)}.{scope && ` This key is at most ${describeGrants(scope)}.`}
        </Text>
      </Notice>
      <Panel>
        <Copyable what="the key">{made.key}</Copyable>
        <FirstUse {...made} />
      </Panel>
      <Section title="Set up a client with it">
        <ClientSetup hasKey />
      </Section>
      <Button component={Link} href={agentPath(agent)} w="fit-content">
        Done
      </Button>
    </>
  );
}

function FirstUse({ id, agent }: Pick<MadeKey, 'id' | 'agent'>): ReactNode {
  const isUsed = useLive(listKeys, { agent, search: id }).data?.items[0]?.lastUsedAt;
  return (
    <Text role="status" size="sm" c={isUsed ? 'var(--mantine-color-green-light-color)' : 'dimmed'}>
      {isUsed ? 'It works: Sluice has had a request with this key.' : 'Waiting for its first request.'}
    </Text>
  );
}
