import { type ClientView, disconnectClient, listClients } from '@sluice/contracts';
import { Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../api/hooks.ts';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';
import { Listed } from '../ui/listed.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { SearchedList } from '../ui/searched-list.tsx';
import { NoRows } from '../ui/panel.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { TextLink } from '../ui/text-link.tsx';
import { AgentLink, Terms } from './credential-parts.tsx';
import { LastUse } from './last-use.tsx';

export function AllClients(): ReactNode {
  const empty = (
    <Empty icon={Plug} title="No client is connected">
      Clients that sign in through the browser appear here.{' '}
      <TextLink href="/agents/set-up">Set one up</TextLink>, and it will send you here to allow it.
    </Empty>
  );
  return (
    <SearchedList operation={listClients} label="Search by client or agent" empty={empty}>
      {(connected) => <ClientRow key={connected.id} connected={connected} namesAgent />}
    </SearchedList>
  );
}

export function ClientsOf({ agent }: { agent: string }): ReactNode {
  return (
    <Listed list={useList(listClients, { agent })} empty={<NoRows>No client has signed in as it.</NoRows>}>
      {(connected) => <ClientRow key={connected.id} connected={connected} />}
    </Listed>
  );
}

function ClientRow({ connected, namesAgent }: { connected: ClientView; namesAgent?: boolean }): ReactNode {
  const { id, client, redirectHost, agent, owner, createdAt, lastUsedAt } = connected;
  return (
    <Row
      title={
        <>
          <Exact>{client}</Exact>
          {namesAgent && <AgentLink before="as" agent={agent} owner={owner} />}
        </>
      }
      detail={
        <>
          <LastUse time={lastUsedAt} /> · connected <When time={createdAt} /> from{' '}
          <Exact>{redirectHost}</Exact>
          <Terms {...connected} />
        </>
      }
      end={
        <RemoveButton
          size="xs"
          label="Disconnect"
          subject={client}
          title="Disconnect this client?"
          operation={disconnectClient}
          input={{ id }}
        >
          Its tokens stop working at once. The agent {agent} stays.
        </RemoveButton>
      }
    />
  );
}
