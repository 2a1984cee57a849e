import { Group, NativeSelect, Text } from '@mantine/core';
import { CLIENT_TITLES, type ClientName, KEY_SETUPS, OAUTH_SETUPS, type Setup } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { useMe } from '../people/session.ts';
import { Copyable } from '../ui/copyable.tsx';
import { Panel } from '../ui/panel.tsx';
import { TextLink } from '../ui/text-link.tsx';

type Choice = ClientName | 'other';

const WAYS = [
  { value: 'oauth', label: 'Signing in through the browser' },
  { value: 'key', label: 'A key' },
];

/** The text to paste into a client. With `hasKey`, the person has just been given one. */
export function ClientSetup({ hasKey = false }: { hasKey?: boolean }): ReactNode {
  const { mcpUrl } = useMe().data!;
  const [client, setClient] = useState<Choice>('claude-code');
  const [wantsKey, setWantsKey] = useState(hasKey);
  const withKey = wantsKey && takesKey(client);
  const clients = Object.entries({ ...CLIENT_TITLES, other: 'Another MCP client' })
    .filter(([name]) => !hasKey || takesKey(name as Choice))
    .map(([value, label]) => ({ value, label }));
  const { instruction, snippet, note } = setupOf(client, withKey, mcpUrl);
  return (
    <Panel>
      <Group align="flex-start">
        <NativeSelect
          label="Client"
          flex="0 1 20rem"
          data={clients}
          value={client}
          onChange={({ target }) => setClient(target.value as Choice)}
        />
        {!hasKey && (
          <NativeSelect
            label="Connect by"
            flex="0 1 20rem"
            data={takesKey(client) ? WAYS : WAYS.slice(0, 1)}
            value={withKey ? 'key' : 'oauth'}
            onChange={({ target }) => setWantsKey(target.value === 'key')}
          />
        )}
      </Group>
      {withKey && !hasKey && (
        <Text size="sm">
          First <TextLink href="/agents/new">make an agent and its key</TextLink>, unless you have one.
        </Text>
      )}
      <Text size="sm">{instruction}</Text>
      <Copyable what="the set-up">{snippet}</Copyable>
      <Text size="sm">
        {note}
        {!withKey && ' In the browser, choose what the client may reach.'}
      </Text>
    </Panel>
  );
}

function takesKey(client: Choice): boolean {
  return client === 'other' || client in KEY_SETUPS;
}

function setupOf(client: Choice, withKey: boolean, url: string): Setup {
  if (client !== 'other') return (withKey ? KEY_SETUPS[client]! : OAUTH_SETUPS[client])(url);
  return {
    instruction: 'Add a Streamable HTTP server with this address:',
    snippet: url,
    note: withKey
      ? 'Send the key in the header "Authorization: Bearer KEY".'
      : 'The client then asks you to sign in.',
  };
}
