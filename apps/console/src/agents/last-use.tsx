import type { ReactNode } from 'react';
import { When } from '../text/when.tsx';

export function LastUse({ time }: { time: string | null }): ReactNode {
  if (!time) return 'Never used';
  return (
    <>
      Used <When time={time} />
    </>
  );
}
