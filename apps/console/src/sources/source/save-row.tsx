import { Button, Group, Text } from '@mantine/core';
import type { SourceView } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Failure } from '../../ui/states.tsx';

export const UNSAVED = 'You have unsaved changes.';

interface SaveRowProps {
  verb: string;
  action: { isPending: boolean; error: Error | null };
  /** What came of the last save, or `UNSAVED` once the form differs from it. */
  outcome: string | false | undefined;
  children?: ReactNode;
}

/** The end of a form: why it was refused, its button, and what came of it. */
export function SaveRow({ verb, action, outcome, children }: SaveRowProps): ReactNode {
  return (
    <>
      <Failure error={action.error} />
      <Group gap="xs">
        <Button type="submit" loading={action.isPending}>
          {verb}
        </Button>
        {children}
        <Text role="status" size="sm" c="dimmed">
          {outcome}
        </Text>
      </Group>
    </>
  );
}

export function testedOutcome(source: SourceView | undefined): string | undefined {
  if (!source) return undefined;
  if (!source.enabled || source.review === 'trust') return 'Saved.';
  return source.connectionStatus === 'connected'
    ? 'Saved, and it connects.'
    : 'Saved, but its test failed. The cause is at the top of the page.';
}
