import { fileHistory, type FileVersion, readFile } from '@sluice/contracts';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { clientFor } from '../api/client.ts';
import { useLive } from '../api/hooks.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { useLibrary } from './places.ts';

/** A file's latest version, as the only item of a page. Watching this costs the same for a file of any size. */
export function useLatest(path: string): UseQueryResult<{ items: FileVersion[] }> {
  return useLive(fileHistory, { library: useLibrary().library, path, limit: 1 });
}

/** The text at each of some versions of the file that is now at `path`. The last answer stays until the next. */
export function useTexts(path: string, versions: FileVersion[]): UseQueryResult<string[]> {
  const { slug } = useWorkspace();
  const { library } = useLibrary();
  const read = async ({ version }: FileVersion): Promise<string> =>
    (await clientFor(slug).call(readFile, { library, path, version })).content!;
  return useQuery({
    queryKey: ['texts', slug, library, path, versions],
    queryFn: () => Promise.all(versions.map(read)),
    placeholderData: keepPreviousData,
    staleTime: Infinity,
    gcTime: 0,
  });
}
