import { existsSync, readdirSync, realpathSync, renameSync, rmSync, statSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { newId, workspacesFolder } from '@sluice/runtime';
import { CONFIG_FILE, FileError, GUIDE_FILE, ICON_FILES, RULES_FILE } from '@sluice/source-format';
import type { Place } from './folder.row.ts';

const KNOWN_FILES = new Set([CONFIG_FILE, RULES_FILE, GUIDE_FILE, ...ICON_FILES]);
const ABSENT = 'absent';

export function sourcesFolder(home: string, workspace: string): string {
  return join(workspacesFolder(home), workspace, 'sources');
}

/** The cause may pass, so the write is tried again. */
export class WriteError extends FileError {}

/** One source's folder on disk. */
export class Folder implements Place {
  readonly path: string;

  constructor(
    home: string,
    readonly workspace: string,
    readonly slug: string,
  ) {
    this.path = join(sourcesFolder(home, workspace), slug);
  }

  exists(): boolean {
    return statSync(this.path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  has(name: string): boolean {
    return existsSync(join(this.path, name));
  }

  /** Changes whenever the file is written or replaced. */
  stampOf(name: string): string {
    try {
      const stats = statSync(resolve(this.path, name), { bigint: true, throwIfNoEntry: false });
      return stats ? [stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].join() : ABSENT;
    } catch (error) {
      return codeOf(error);
    }
  }

  /** The same for all its files, `namedIcon` among them. */
  stamp(namedIcon: string | undefined): string {
    try {
      const names = readdirSync(this.path).filter((name) => KNOWN_FILES.has(name));
      return [...names, ...(namedIcon ? [namedIcon] : [])]
        .map((name) => `${name} ${this.stampOf(name)}`)
        .join();
    } catch (error) {
      return codeOf(error);
    }
  }

  async create(): Promise<void> {
    await mkdir(this.path, { recursive: true, mode: 0o700 });
  }

  /** Writes a file in one step, or removes it, unless it has changed since it had `stamp`. */
  async replace(name: string, content: string | Buffer | undefined, stamp: string): Promise<boolean> {
    const path = join(this.path, name);
    const draft = join(this.path, `.${newId('draft')}`);
    try {
      if (content !== undefined) await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true });
      // Behind a link, the typed secrets are in its target.
      const target = content !== undefined && existsSync(path) ? realpathSync(path) : path;
      // Nothing waits between this look and the rename.
      if (this.stampOf(name) !== stamp) return false;
      if (content === undefined) rmSync(path, { force: true });
      else renameSync(draft, target);
      return true;
    } catch (error) {
      throw new WriteError(name, null, `Sluice cannot write it: ${codeOf(error)}.`);
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** Moves it to the workspace's `removed` folder, which nothing reads. */
  async setAside(): Promise<void> {
    const time = new Date().toISOString().replace(/[:.]/g, '-');
    const target = join(this.path, '..', '..', 'removed', `${this.slug}-${time}`);
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    await rename(this.path, target);
  }

  async delete(): Promise<void> {
    await rm(this.path, { recursive: true, force: true });
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? 'unknown cause';
}
