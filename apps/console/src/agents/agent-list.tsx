import { Anchor } from '@mantine/core';
import { type AgentView, listAgents } from '@sluice/contracts';
import { Bot } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useList } from '../api/hooks.ts';
import { describeGrants } from '../grants/describe-grants.ts';
import { useIsAdmin } from '../shell/workspace.ts';
import { counted } from '../text/wording.ts';
import { Listed } from '../ui/listed.tsx';
import { useNameSearch } from '../ui/name-search.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { LastUse } from './last-use.tsx';
import { agentPath } from './paths.ts';
import { Owned } from './owned.tsx';

export function AgentList(): ReactNode {
  const { search, field, noMatch } = useNameSearch(
    useIsAdmin() ? 'Search by agent or owner' : 'Search by agent',
  );
  const empty = (
    <Empty icon={Bot} title="No agent yet">
      <Anchor component={Link} href="/agents/set-up" inherit underline="always">
        Set up a client
      </Anchor>{' '}
      and it gets an agent when you allow it. For a script or a server, choose New agent to get a key.
    </Empty>
  );
  return (
    <>
      {field}
      <Listed list={useList(listAgents, { search })} empty={noMatch ?? empty}>
        {(agent) => <AgentRow key={agent.name} {...agent} />}
      </Listed>
    </>
  );
}

function AgentRow({ name, owner, grants, activeKeys, connectedClients, lastUsedAt }: AgentView): ReactNode {
  const ways = [
    activeKeys && counted(activeKeys, 'key'),
    connectedClients && counted(connectedClients, 'client'),
  ];
  return (
    <Row
      href={agentPath(name)}
      title={<Owned by={owner}>{name}</Owned>}
      detail={
        <>
          <LastUse time={lastUsedAt} /> · {ways.filter(Boolean).join(', ') || 'no key or client'} ·{' '}
          {describeGrants(grants)}
        </>
      }
    />
  );
}
