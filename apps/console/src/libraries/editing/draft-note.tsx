import { Alert } from '@mantine/core';
import { isMarkdownName } from '@sluice/contracts';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { TextLink } from '../../ui/text-link.tsx';
import { useLibrary } from '../places.ts';
import { useDrafts } from './drafts.ts';

/** For a file, or for a new one in a folder. */
export function DraftNote({ path }: { path: string }): ReactNode {
  const { hrefOf } = useLibrary();
  if (!useDrafts().get(path)) return null;
  return (
    <Alert color="yellow" icon={<Pencil />} role="status">
      You have text here that is not saved.{' '}
      <TextLink href={hrefOf(isMarkdownName(path) ? 'edit' : 'new', path)}>Go on editing</TextLink>
    </Alert>
  );
}
