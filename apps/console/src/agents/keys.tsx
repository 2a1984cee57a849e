import { Badge, Text } from '@mantine/core';
import { KEY_END_LENGTH, type KeyView, listKeys, revokeKey } from '@sluice/contracts';
import { KeyRound } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../api/hooks.ts';
import { When } from '../text/when.tsx';
import { Listed } from '../ui/listed.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { SearchedList } from '../ui/searched-list.tsx';
import { NoRows } from '../ui/panel.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { AgentLink, Terms } from './credential-parts.tsx';
import { LastUse } from './last-use.tsx';

export function AllKeys(): ReactNode {
  const empty = (
    <Empty icon={KeyRound} title="No key yet">
      A key lets a script, a server or a client without a browser act as an agent. Choose New agent to get
      one.
    </Empty>
  );
  return (
    <SearchedList
      operation={listKeys}
      label="Search by agent, or paste a key"
      rewrite={withoutSecret}
      empty={empty}
    >
      {(key) => <KeyRow key={key.id} apiKey={key} namesAgent />}
    </SearchedList>
  );
}

export function KeysOf({ agent }: { agent: string }): ReactNode {
  return (
    <Listed list={useList(listKeys, { agent })} empty={<NoRows>It has no key.</NoRows>}>
      {(key) => <KeyRow key={key.id} apiKey={key} />}
    </Listed>
  );
}

/** A search travels in an address, where a key must not. Its end is enough to find it. */
function withoutSecret(typed: string): string {
  const secret = /[0-9a-f]{21,}/.exec(typed)?.[0];
  return secret ? `…${secret.slice(-KEY_END_LENGTH)}` : typed;
}

function KeyRow({ apiKey, namesAgent }: { apiKey: KeyView; namesAgent?: boolean }): ReactNode {
  const { id, agent, owner, endsIn, status, createdAt, expiresAt, lastUsedAt } = apiKey;
  return (
    <Row
      title={
        <>
          <Text span inherit ff="monospace" title={id}>
            …{endsIn}
          </Text>
          {namesAgent && <AgentLink before="for" agent={agent} owner={owner} />}
        </>
      }
      detail={
        <>
          <LastUse time={lastUsedAt} /> · made <When time={createdAt} />
          {status === 'active' && expiresAt && (
            <>
              {' '}
              · expires <When time={expiresAt} />
            </>
          )}
          <Terms {...apiKey} />
        </>
      }
      end={
        status === 'active' ? (
          <RemoveButton
            size="xs"
            label="Revoke"
            subject={`the key ending in ${endsIn}`}
            title={`Revoke the key ending in ${endsIn}?`}
            operation={revokeKey}
            input={{ id }}
          >
            It stops working at once, and for good. The agent {agent} and its other keys stay.
          </RemoveButton>
        ) : (
          <Badge color="gray">{status === 'revoked' ? 'Revoked' : 'Expired'}</Badge>
        )
      }
    />
  );
}
