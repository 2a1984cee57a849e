import type { SluiceError } from '@sluice/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasCode } from '../api/client.ts';
import { Loaded } from './states.tsx';

interface OneItemProps<Data> {
  query: UseQueryResult<Data>;
  /** The error which says that it does not exist, and what to show then. */
  missing: [SluiceError['code'], ReactNode];
  children: (data: Data) => ReactNode;
}

/** `Loaded`, for something that may have been deleted, before or while it is on the page. */
export function OneItem<Data>({ query, missing: [code, instead], children }: OneItemProps<Data>): ReactNode {
  return hasCode(query.error, code) ? instead : <Loaded query={query}>{children}</Loaded>;
}
