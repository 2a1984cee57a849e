import { type Operation, type Page, type SluiceClient, SluiceError } from '@sluice/contracts';
import {
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { z } from 'zod';
import { useWorkspace } from '../shell/workspace.ts';
import { clientFor } from './client.ts';
import { queryClient } from './query-client.ts';

const LIVE = {
  // Asking again does not mend a refusal, and each one is audited.
  refetchInterval: ({ state }: { state: { error: Error | null } }): number | false =>
    state.error instanceof SluiceError && state.error.mapping.status < 500 ? false : 2000,
};
const PAGE_SIZE = 50;

function useReading<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, unknown>,
  input: z.input<Input>,
): { queryKey: unknown[]; queryFn: () => Promise<z.output<Output>> } {
  const { slug } = useWorkspace();
  return { queryKey: [slug, operation.name, input], queryFn: () => clientFor(slug).call(operation, input) };
}

/** Keeps an operation's answer up to date while the page is visible. */
export function useLive<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, unknown>,
  input: z.input<Input>,
): UseQueryResult<z.output<Output>> {
  return useQuery({ ...useReading(operation, input), ...LIVE });
}

/** Reads once for each visit, for what must not change between a person's reading and their click. */
export function useSnapshot<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, unknown>,
  input: z.input<Input>,
): UseQueryResult<z.output<Output>> {
  const { queryKey, queryFn } = useReading(operation, input);
  return useQuery({ queryKey: ['snapshot', ...queryKey], queryFn, staleTime: 'static', gcTime: 0 });
}

/** Reads again after each action and when the tab comes back, for what costs too much to keep live. */
export function useCurrent<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, unknown>,
  input: z.input<Input>,
): UseQueryResult<z.output<Output>> {
  return useQuery({ ...useReading(operation, input), gcTime: 0 });
}

/** A live list, whole. */
export function useAll<Input extends z.ZodObject, Item>(
  operation: Operation<Input, z.ZodType<Page<Item>>, unknown>,
  input: z.input<Input>,
): UseQueryResult<Item[]> {
  const { slug } = useWorkspace();
  return useQuery({
    queryKey: [slug, operation.name, input, 'all'],
    queryFn: () => clientFor(slug).all(operation, input),
    ...LIVE,
  });
}

export type List<Item> = UseInfiniteQueryResult<Item[]>;

/** A live list, a page at a time. */
export function useList<Input extends z.ZodObject, Item>(
  operation: Operation<Input, z.ZodType<Page<Item>>, unknown>,
  input: z.input<Input>,
): List<Item> {
  const { slug } = useWorkspace();
  return useInfiniteQuery({
    queryKey: [slug, operation.name, input],
    queryFn: ({ pageParam: cursor }) =>
      clientFor(slug).call(operation, { ...input, limit: PAGE_SIZE, cursor }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    ...LIVE,
  });
}

/** Runs an operation, and counts as pending until all that is live shows its effect. */
export function useAction<Input extends z.ZodObject, Output extends z.ZodType>(
  operation: Operation<Input, Output, unknown>,
  /** Runs before anything is read again, so that a page can leave what the operation has deleted. */
  onSuccess?: () => unknown,
): UseMutationResult<z.output<Output>, Error, z.input<Input>> {
  return useSteps((client, input: z.input<Input>) => client.call(operation, input), onSuccess);
}

/** The same for an action that takes more than one operation, or chooses between them. */
export function useSteps<Input, Output>(
  run: (client: SluiceClient, input: Input) => Promise<Output>,
  onSuccess?: () => unknown,
): UseMutationResult<Output, Error, Input> {
  const { slug } = useWorkspace();
  return useMutation({
    mutationFn: (input) => run(clientFor(slug), input),
    onSuccess,
    onSettled: () => queryClient.invalidateQueries({ queryKey: [slug] }),
  });
}
