import { Alert, Anchor } from '@mantine/core';
import { isMarkdownName } from '@sluice/contracts';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useLibrary } from '../places.ts';
import { useDrafts } from './drafts.ts';

/** For a file, or for a new one in a folder. */
export function DraftNote({ path }: { path: string }): ReactNode {
  const { hrefOf } = useLibrary();
  if (!useDrafts().get(path)) return null;
  return (
    <Alert color="yellow" icon={<Pencil />} role="status">
      You have text here that is not saved.{' '}
      <Anchor
        component={Link}
        href={hrefOf(isMarkdownName(path) ? 'edit' : 'new', path)}
        inherit
        underline="always"
      >
        Go on editing
      </Anchor>
    </Alert>
  );
}
