import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';

/** Every file under `folder` by its relative path, a character to a byte. */
export function readTree(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  try {
    return Object.fromEntries(files.map((file) => [relative(folder, file), readFileSync(file, 'latin1')]));
  } catch (error) {
    // A running Sluice writes a draft and renames it, perhaps between the listing and the reading.
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return readTree(folder);
    throw error;
  }
}
