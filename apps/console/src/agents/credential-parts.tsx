import { Text } from '@mantine/core';
import type { KeyView } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { describeGrants } from '../grants/describe-grants.ts';
import { TextLink } from '../ui/text-link.tsx';
import { Owned } from './owned.tsx';
import { agentPath } from './paths.ts';

/** Goes on from a key's or a client's name, in a list of several agents'. */
export function AgentLink({
  before,
  agent,
  owner,
}: {
  before: string;
  agent: string;
  owner: string;
}): ReactNode {
  return (
    <Owned by={owner}>
      <Text span inherit c="dimmed" fw={400}>
        {` ${before} `}
      </Text>
      <TextLink href={agentPath(agent)}>{agent}</TextLink>
    </Owned>
  );
}

/** What sets a key or a client apart from its agent, to end a row's detail. */
export function Terms({ scope, profile }: Pick<KeyView, 'scope' | 'profile'>): ReactNode {
  return [scope && ` · at most ${describeGrants(scope)}`, profile && ` · profile ${profile}`]
    .filter(Boolean)
    .join('');
}
