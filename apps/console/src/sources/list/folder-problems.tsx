import { Alert } from '@mantine/core';
import { describeNote, type ListedSource, listFolderProblems } from '@sluice/contracts';
import { FolderX } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCurrent } from '../../api/hooks.ts';
import { Exact } from '../../text/exact.tsx';

/** Files that someone edited by hand, and that cannot be used. */
export function FolderProblems({ sources }: { sources: ListedSource[] }): ReactNode {
  const { data } = useCurrent(listFolderProblems, {});
  return data?.items
    .filter(({ faults }) => faults.length > 0)
    .map(({ slug, path, faults }) => (
      <Alert
        key={slug}
        color="yellow"
        icon={<FolderX />}
        title={
          <Exact>
            {sources.some((source) => source.slug === slug)
              ? `An edit of ${slug} is not in effect`
              : `The folder ${slug} gave no source`}
          </Exact>
        }
      >
        <Exact>{faults.map((note) => `${path}/${describeNote(note)}`).join('\n')}</Exact>
      </Alert>
    ));
}
