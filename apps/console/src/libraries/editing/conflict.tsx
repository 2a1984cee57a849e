import { Button, Group, Stack, Text } from '@mantine/core';
import type { FileContent } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Exact } from '../../text/exact.tsx';
import { Notice } from '../../ui/notice.tsx';
import { LineDiff } from '../line-diff.tsx';
import { Provenance } from '../provenance.tsx';
import { fieldTextOf } from './field-text.ts';
import type { Saving } from './save.ts';

interface ConflictProps {
  /** The text that the person started from. */
  original: string;
  theirs: FileContent;
  onCombine: () => void;
  onReplace: () => void;
}

export function Conflict({ original, theirs, onCombine, onReplace }: ConflictProps): ReactNode {
  return (
    <Notice color="gray" title="Not saved: the file changed while you were editing">
      <Text size="sm">
        <Provenance of={theirs} />. Your text is still below. This is what changed:
      </Text>
      <Stack gap="xs" w="100%">
        <LineDiff before={original} after={fieldTextOf(theirs.content!)} />
      </Stack>
      <Group gap="xs">
        <Button onClick={onCombine}>Add this to my text</Button>
        <Button variant="default" onClick={onReplace}>
          Save mine over it
        </Button>
      </Group>
      <Text size="xs" c="dimmed">
        Either way, version {theirs.version} stays in the history.
      </Text>
    </Notice>
  );
}

export function Obstacle(result: Saving): ReactNode {
  if (result.outcome === 'gone') {
    return (
      <Notice color="gray" title="Not saved: the file was moved or deleted while you were editing">
        Your text is still below. Save it again, at this path or another.
      </Notice>
    );
  }
  return (
    result.outcome === 'taken' && (
      <Notice color="gray" title="Not saved: a file has this path already">
        <span>
          Your text is still below. Give it another path than <Exact>{result.path}</Exact>.
        </span>
      </Notice>
    )
  );
}
