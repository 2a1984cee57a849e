import { useDidUpdate } from '@mantine/hooks';
import { type ListedSource, type Operation, showSource, type SourceDetail } from '@sluice/contracts';
import type { UseQueryResult } from '@tanstack/react-query';
import type { z } from 'zod';
import { useCurrent } from '../../api/hooks.ts';

/** Reads something of a source, and again whenever its live row changes. */
export function useFollowing<Input extends z.ZodObject, Output extends z.ZodType>(
  source: ListedSource,
  operation: Operation<Input, Output>,
  input: z.input<Input>,
): UseQueryResult<z.output<Output>> {
  const query = useCurrent(operation, input);
  useDidUpdate(() => void query.refetch({ cancelRefetch: false }), [JSON.stringify(source)]);
  return query;
}

/** For admins. */
export function useDetail(source: ListedSource): UseQueryResult<SourceDetail> {
  return useFollowing(source, showSource, { slug: source.slug });
}
