import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CONFIG_FILE } from '../config-file.ts';
import { FileError } from '../file-error.ts';

/** Enough for a whole `SLUICE_HOME` inside another folder. */
const MAX_DEPTH = 6;
const MAX_FOLDERS = 20_000;

/** The source folders at or under `root`. Throws `FileError` if there is none. */
export function findFolders(root: string, warnings: string[]): string[] {
  const seen = new Set<string>();
  const walk = (folder: string, depth: number): string[] => {
    const real = realpathSync(folder);
    if (seen.has(real)) return [];
    if (seen.add(real).size > MAX_FOLDERS)
      throw new FileError(root, null, `It holds over ${MAX_FOLDERS} folders. Name the one with the sources.`);
    const below =
      depth < MAX_DEPTH ? subfoldersOf(folder, warnings).flatMap((child) => walk(child, depth + 1)) : [];
    // A workspace has a config.json of its own, beside its `sources`.
    const isSource = existsSync(join(folder, CONFIG_FILE)) && !existsSync(join(folder, 'sources'));
    return isSource ? [folder, ...below] : below;
  };
  const found = walk(resolve(root), 0);
  if (found.length > 0) return found;
  throw new FileError(
    root,
    null,
    `No folder in it has a ${CONFIG_FILE}. For a client's config, name the file itself.`,
  );
}

function subfoldersOf(folder: string, warnings: string[]): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .map((child) => ({ child, path: join(folder, child.name) }))
      .filter(
        ({ child, path }) =>
          child.isDirectory() || (child.isSymbolicLink() && existsSync(join(path, CONFIG_FILE))),
      )
      .map(({ path }) => path)
      .sort();
  } catch (error) {
    warnings.push(`${folder}: It cannot be read: ${(error as NodeJS.ErrnoException).code}.`);
    return [];
  }
}
