import type { Work } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { textOf } from '../files/file.store.ts';
import { addToIndex } from './search-index.ts';

const FILES_PER_WRITE = 200;

interface LiveFile {
  id: number;
  library: string;
  path: string;
  latest: number;
}

/** Fills an empty index from the files that are not in the trash. */
export async function rebuildIndex(write: <Result>(work: Work<Result>) => Promise<Result>): Promise<void> {
  let last: number | undefined = 0;
  while (last !== undefined) {
    const after: number = last;
    last = await write((manager) => indexSome(manager, after));
  }
}

/** Returns the last file's id, or nothing if none came after `after`. */
async function indexSome(manager: EntityManager, after: number): Promise<number | undefined> {
  const { indexingOf } = await import('./terms.ts');
  const files = await manager.sql<LiveFile[]>`
    SELECT id, library, path, latest FROM library_files
    WHERE id > ${after} AND deleted = 0 ORDER BY id LIMIT ${FILES_PER_WRITE}`;
  for (const { id, library, path, latest } of files)
    await addToIndex(manager, latest, indexingOf(await textOf(manager, { file: id }), library, path).rows);
  return files.at(-1)?.id;
}
