import type { Stats } from 'node:fs';
import { constants, type FileHandle, lstat, open, readlink, realpath } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import type { View } from './view.ts';

const IS_MACOS = process.platform === 'darwin';
/** On macOS: fail if any part of the path is a link. Node has no name for it. */
const O_NOFOLLOW_ANY = 0x20_00_00_00;
/** A FIFO that takes a file's place would block without O_NONBLOCK. */
const FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | (IS_MACOS ? O_NOFOLLOW_ANY : constants.O_NOFOLLOW);

/** A file or folder under its real path, which holds no link. */
interface Located {
  path: string;
  stats: Stats;
}

export interface Opened extends Located {
  handle: FileHandle;
  /** A name for the open file itself, whatever becomes of its path. */
  pinnedPath: string;
}

/** One caller's only way to the disk. */
export class Folder {
  constructor(
    readonly hostPath: string,
    readonly view: View,
  ) {}

  /** Follows links. Both the path and where it leads must be in view. */
  async locate(given: string): Promise<Located> {
    if (!this.view.reaches(given)) throw notFound();
    try {
      const path = relative(this.hostPath, await realpath(join(this.hostPath, given)));
      const stats = await lstat(join(this.hostPath, path));
      if (stats.isDirectory() ? this.view.reaches(path) : this.view.shows(path)) return { path, stats };
    } catch {
      // The cause could tell of what lies behind a link.
    }
    throw notFound();
  }

  /** Opens a real path that has been judged, and refuses it if any part has become a link since. */
  async open(path: string): Promise<Opened> {
    const hostPath = join(this.hostPath, path);
    const handle = await open(hostPath, FLAGS).catch((error: NodeJS.ErrnoException) => {
      if (['ENOENT', 'ENOTDIR', 'ELOOP'].includes(error.code!)) throw notFound();
      if (!['EACCES', 'EPERM'].includes(error.code!)) throw error;
      throw new SluiceError('unreadable_file', "Sluice's user may not read that.");
    });
    try {
      const pinnedPath = IS_MACOS ? hostPath : `/proc/self/fd/${handle.fd}`;
      const [stats, actual] = await Promise.all([handle.stat(), IS_MACOS ? hostPath : readlink(pinnedPath)]);
      if (actual !== hostPath) throw notFound();
      return { path, stats, handle, pinnedPath };
    } catch (error) {
      await handle.close();
      throw error;
    }
  }

  /** Lends `use` those of `paths` that are regular files and open. */
  async withFiles<T>(paths: string[], use: (files: Opened[]) => T | Promise<T>): Promise<T> {
    const attempts = await Promise.allSettled(paths.map((path) => this.open(path)));
    const opened = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
    try {
      // A lack of descriptors, say, must not pass for a lack of matches.
      for (const attempt of attempts)
        if (attempt.status === 'rejected' && !(attempt.reason instanceof SluiceError)) throw attempt.reason;
      return await use(opened.filter(({ stats }) => stats.isFile()));
    } finally {
      await Promise.all(opened.map(({ handle }) => handle.close()));
    }
  }
}

/** What is withheld answers exactly as what does not exist. */
function notFound(): SluiceError {
  return new SluiceError(
    'path_not_found',
    'Nothing at that path is available to you. Paths start at the root of the folder; reading "." lists it.',
  );
}

export function notRegular(): SluiceError {
  return new SluiceError('unreadable_file', 'That is a pipe, socket or device, not a file.');
}
