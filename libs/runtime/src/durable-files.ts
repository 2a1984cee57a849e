import {
  closeSync,
  cpSync,
  fsyncSync,
  lstatSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** Waits until the disk has a file's content, or a folder's names. A power cut can undo a rename until then. */
export function flushToDisk(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function flushTree(path: string): void {
  const stats = lstatSync(path);
  if (stats.isDirectory()) for (const name of readdirSync(path)) flushTree(join(path, name));
  if (!stats.isSymbolicLink()) flushToDisk(path);
}

/** Writes a file that only its owner can read. Even after a power cut it is whole: the old one or the new. */
export function replaceFile(file: string, text: string): void {
  const draft = `${file}.${process.pid}.draft`;
  writeFileSync(draft, text, { mode: 0o600, flush: true });
  renameSync(draft, file);
}

/** Renames a file or folder. From one file system to another, the copy appears whole, and only then does the original go. */
export function move(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    const draft = `${to}.draft`;
    rmSync(draft, { recursive: true, force: true });
    cpSync(from, draft, { recursive: true, verbatimSymlinks: true });
    flushTree(draft);
    renameSync(draft, to);
  }
  flushToDisk(dirname(to));
  rmSync(from, { recursive: true, force: true });
  flushToDisk(dirname(from));
}
