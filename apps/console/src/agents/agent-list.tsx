import { type AgentView, listAgents } from '@sluice/contracts';
import { Bot } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeGrants } from '../grants/describe-grants.ts';
import { useIsAdmin } from '../shell/workspace.ts';
import { counted } from '../text/wording.ts';
import { SearchedList } from '../ui/searched-list.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { LastUse } from './last-use.tsx';
import { agentPath } from './paths.ts';
import { Owned } from './owned.tsx';

export function AgentList(): ReactNode {
  const empty = (
    <Empty icon={Bot} title="No agent yet">
      <TextLink href="/agents/set-up">Set up a client</TextLink> and it gets an agent when you allow it. For a
      script or a server, choose New agent to get a key.
    </Empty>
  );
  return (
    <SearchedList
      operation={listAgents}
      label={useIsAdmin() ? 'Search by agent or owner' : 'Search by name'}
      empty={empty}
    >
      {(agent) => <AgentRow key={agent.name} {...agent} />}
    </SearchedList>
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
