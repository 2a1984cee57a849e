import { isMarkdownName, namesIn, overlapOf } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { type FileRow, findFiles, rangeOf } from './file.store.ts';

const FILES_PER_BATCH = 200;
const BYTES_PER_BATCH = 8 * 1024 * 1024;

interface Walk {
  libraryId: string;
  readable: string[];
  path: string;
  /** The least path to give. */
  from: string;
  deleted?: boolean;
  depth?: number;
}

/** A file, or a folder at the greatest depth. */
interface Step {
  path: string;
  file?: FileRow;
}

/** Where a walk goes on after this path. */
export function after(path: string): string {
  return rangeOf(path).before;
}

/** The first `limit` steps in the order of their paths. A folder exists for those who can read a file in it. */
export async function walk(manager: EntityManager, given: Walk, limit: number): Promise<Step[]> {
  const { libraryId, readable, path, deleted, depth = Infinity } = given;
  const ranges = overlapOf(readable, path).map(rangeOf);
  const maxNames = isMarkdownName(path) ? Infinity : namesIn(path).length + depth;
  const steps: Step[] = [];
  let { from } = given;
  for (const range of ranges.sort((a, b) => compare(a.from, b.from))) {
    if (compare(from, range.from) < 0) from = range.from;
    // Each folder ends a batch, since the rest of its files are skipped.
    for (let size = depth === Infinity ? limit : 1; steps.length < limit;) {
      const files = await findFiles(manager, libraryId, { from, before: range.before, deleted }, size);
      if (files.length === 0) break;
      size = Math.min(limit, size * 4);
      for (const file of files) {
        const names = namesIn(file.path);
        if (names.length > maxNames) {
          steps.push({ path: `/${names.slice(0, maxNames).join('/')}` });
          size = 1;
          break;
        }
        if (steps.at(-1)?.path === file.path) steps.pop();
        steps.push({ path: file.path, file });
      }
      from = after(steps.at(-1)!.path);
    }
  }
  return steps.slice(0, limit);
}

/** As many files from `from` on as one transaction or one reply should hold. Empty at the end. */
export async function nextBatch(
  manager: EntityManager,
  given: Walk,
  limit: number = FILES_PER_BATCH,
): Promise<FileRow[]> {
  const files: FileRow[] = [];
  let bytes = 0;
  for (const { file } of await walk(manager, given, limit)) {
    if (files.length > 0 && bytes + file!.bytes > BYTES_PER_BATCH) break;
    bytes += file!.bytes;
    files.push(file!);
  }
  return files;
}

function compare(a: string, b: string): number {
  return Buffer.compare(Buffer.from(a), Buffer.from(b));
}
