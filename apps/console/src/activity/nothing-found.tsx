import { Anchor } from '@mantine/core';
import { Activity, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty } from '../ui/states.tsx';
import { type Filters, NO_NAMES } from './filters.ts';

export function NothingFound({ noun, chosen, isNarrowed, change }: Filters & { noun: string }): ReactNode {
  if (isNarrowed) {
    return (
      <Empty icon={SearchX} title={`No ${noun} matches`}>
        A name must be whole, and a tool's is the one that its source gave it.{' '}
        <Anchor component="button" inherit onClick={() => change(NO_NAMES)}>
          Clear the filters
        </Anchor>
      </Empty>
    );
  }
  return (
    <Empty icon={Activity} title={chosen.period === 'all' ? `No ${noun} yet` : `No ${noun} in this period`}>
      What your agents do will appear here.{' '}
      {chosen.period !== 'all' && (
        <Anchor component="button" inherit onClick={() => change({ period: 'all' })}>
          Show all time
        </Anchor>
      )}
    </Empty>
  );
}
