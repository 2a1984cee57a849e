import { Alert, Stack } from '@mantine/core';
import type { SourceDetail } from '@sluice/contracts';
import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Exact } from '../text/exact.tsx';
import { nextStepOf } from './wording.ts';

/** Why a source does not work, and what to do about it. */
export function Trouble({ source, children }: { source: SourceDetail; children?: ReactNode }): ReactNode {
  const { diagnosis, connectionStatus } = source;
  if (!diagnosis) return null;
  return (
    <Alert
      color={connectionStatus === 'failed' ? 'red' : 'yellow'}
      icon={<CircleAlert />}
      title={<Exact>{diagnosis.summary}</Exact>}
    >
      <Stack gap="xs" align="flex-start">
        {diagnosis.detail !== diagnosis.summary && <Exact>{diagnosis.detail}</Exact>}
        <Exact>{nextStepOf(source, diagnosis)}</Exact>
        {children}
      </Stack>
    </Alert>
  );
}
