import { Switch } from '@mantine/core';
import { disableSource, enableSource, type SourceView } from '@sluice/contracts';
import type { UseMutationResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useSteps } from '../api/hooks.ts';

type Switching = UseMutationResult<unknown, Error, boolean>;

export function useSwitching(slug: string): Switching {
  return useSteps((client, on: boolean) =>
    on ? client.call(enableSource, { slug, wait: false }) : client.call(disableSource, { slug }),
  );
}

export function SourceSwitch({ source, switching }: { source: SourceView; switching: Switching }): ReactNode {
  return (
    <Switch
      aria-label={`Use ${source.slug}`}
      aria-busy={switching.isPending}
      withThumbIndicator={false}
      checked={switching.isPending ? switching.variables : source.enabled}
      onChange={({ currentTarget }) => switching.isPending || switching.mutate(currentTarget.checked)}
    />
  );
}
