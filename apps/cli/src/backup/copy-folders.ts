import { createReadStream, lstatSync, readdirSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { SluiceError } from '@sluice/contracts';
import type { FolderEntry } from './entries.ts';

const MAX_RESTLESS_MS = 60_000;
/** Down to a source's own folder, a link to a folder counts as that folder. Any other stays a link. */
const FOLLOWED = /^([^/]+(\/sources(\/[^/]+)?)?)?$/;
const SLUICES_DRAFT = /^\.draft_\w+$/;

/** By path, parents first. A file's stamp changes whenever it is written or replaced. */
type Survey = Map<string, { entry: FolderEntry; stamp?: string }>;

/**
 * The folders as they were when `takeMoment` last ran. Whatever differs from the database passes for a person's
 * edit, so folders from a moment earlier or later could bring back a removed source or undo a block.
 */
export async function* copyFolders(
  root: string,
  takeMoment: () => Promise<void>,
): AsyncIterable<FolderEntry> {
  let copied: Survey = new Map();
  let giveUpAt: number | undefined;
  for (let found = survey(root); ;) {
    for (const path of copied.keys()) if (!found.has(path)) yield { type: 'gone', path };
    for (const [path, item] of found) {
      if (isDeepStrictEqual(item, copied.get(path))) continue;
      yield item.entry;
      if (item.entry.type === 'file' && !(yield* contentOf(join(root, path)))) item.stamp = undefined;
    }
    await takeMoment();
    [copied, found] = [found, survey(root)];
    if (isDeepStrictEqual(found, copied)) return;
    if (performance.now() > (giveUpAt ??= performance.now() + MAX_RESTLESS_MS)) {
      const restless = [...found].find(([path, item]) => !isDeepStrictEqual(item, copied.get(path)));
      throw new SluiceError(
        'timeout',
        `${join(root, restless?.[0] ?? '')} keeps changing, so no backup was made. Stop what writes there, and try again.`,
      );
    }
    await sleep(1);
  }
}

/** False if the file has gone meanwhile. */
async function* contentOf(file: string): AsyncGenerator<FolderEntry, boolean> {
  try {
    for await (const bytes of createReadStream(file) as AsyncIterable<Buffer>)
      yield { type: 'data', base64: bytes.toString('base64') };
    return true;
  } catch (error) {
    if (isGone(error)) return false;
    throw error;
  }
}

function survey(root: string, path: string = '', found: Survey = new Map()): Survey {
  const place = join(root, path);
  try {
    const stats = lstatSync(place, { bigint: true });
    if (
      stats.isDirectory() ||
      (FOLLOWED.test(path) && statSync(place, { throwIfNoEntry: false })?.isDirectory())
    ) {
      found.set(path, { entry: { type: 'folder', path } });
      for (const name of readdirSync(place))
        if (!SLUICES_DRAFT.test(name)) survey(root, path ? `${path}/${name}` : name, found);
    } else if (stats.isSymbolicLink()) {
      found.set(path, { entry: { type: 'link', path, target: readlinkSync(place) } });
    } else if (stats.isFile()) {
      const stamp = [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join();
      found.set(path, { entry: { type: 'file', path, isExecutable: (stats.mode & 0o100n) !== 0n }, stamp });
    }
  } catch (error) {
    if (!isGone(error)) throw error;
  }
  return found;
}

function isGone(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code === 'ENOENT';
}
