import type { FileVersion } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';

const CHANGES: Record<FileVersion['change'], string> = {
  create: 'Created',
  write: 'Edited',
  append: 'Appended',
  move: 'Moved',
  delete: 'Deleted',
  restore: 'Restored',
  import: 'Imported',
};

/** "Edited by triage (ada) 3 minutes ago". */
export function Provenance({ of: { change, agent, owner, time } }: { of: FileVersion }): ReactNode {
  return (
    <>
      {CHANGES[change]} by <Exact>{agent === null ? owner : `${agent} (${owner})`}</Exact>{' '}
      <When time={time} />
    </>
  );
}
