import { Paper, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** A box around a form or a few lines. */
export function Panel({ width, children }: { width?: string; children: ReactNode }): ReactNode {
  return (
    <Paper p="md" maw={width}>
      <Stack>{children}</Stack>
    </Paper>
  );
}

/** The empty state of a list that is only one part of its page. */
export function NoRows({ children }: { children: ReactNode }): ReactNode {
  return (
    <Panel>
      <Text size="sm" c="dimmed">
        {children}
      </Text>
    </Panel>
  );
}
