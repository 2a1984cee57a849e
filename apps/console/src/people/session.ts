import { type OutputOf, type PublicOperation, type Session, whoami } from '@sluice/contracts';
import { useMutation, type UseMutationResult, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { navigate } from 'wouter/use-browser-location';
import type { z } from 'zod';
import { clientFor } from '../api/client.ts';
import { ME, queryClient } from '../api/query-client.ts';

/** The signed-in person, or null if there is none. */
export function useMe(): UseQueryResult<OutputOf<typeof whoami> | null> {
  return useQuery({ queryKey: ME, queryFn: () => clientFor().call(whoami, {}), refetchInterval: 30_000 });
}

export function signInPath(returnTo: string): string {
  return returnTo === '/' ? '/sign-in' : `/sign-in?${new URLSearchParams({ next: returnTo })}`;
}

/** Where `signInPath` said to return to. Anyone can write such a link, so only a console page counts. */
export function returnPath(): string {
  const next = new URLSearchParams(location.search).get('next');
  return next && /^\/(w|consent)(\/[\p{L}\p{N}_-][\p{L}\p{M}\p{N} ._@-]*)+\/?$/u.test(next) ? next : '/';
}

/** Runs an operation that signs a person in, then goes to `path` with nothing left of whoever was here before. */
export function useSignIn<Input extends z.ZodObject>(
  operation: PublicOperation<Input, typeof Session>,
  path: string,
): UseMutationResult<Session, Error, z.input<Input>> {
  return useMutation({
    mutationFn: (input) => clientFor().call(operation, input),
    onSuccess() {
      queryClient.removeQueries();
      // Replacing also takes a link's token out of the history.
      navigate(path, { replace: true });
    },
  });
}

/** After a change to the workspaces that the person is in, or to their role in one. */
export function refreshMe(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ME });
}
