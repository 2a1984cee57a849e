import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Copyable } from '../ui/copyable.tsx';
import { Panel } from '../ui/panel.tsx';

export function RedirectUri({ uri }: { uri: string }): ReactNode {
  return (
    <Panel>
      <Stack gap="xs">
        <Text size="sm">At the provider, register a web application with this redirect URI:</Text>
        <Copyable what="the redirect URI">{uri}</Copyable>
      </Stack>
    </Panel>
  );
}
