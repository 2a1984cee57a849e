import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useIsAdmin } from '../shell/workspace.ts';

/** A name with its owner beside it. A member is shown only their own, so they are not told. */
export function Owned({ by, children }: { by: string; children: ReactNode }): ReactNode {
  return (
    <>
      {children}{' '}
      {useIsAdmin() && (
        <Text span size="sm" c="dimmed" fw={400}>
          ({by})
        </Text>
      )}
    </>
  );
}
