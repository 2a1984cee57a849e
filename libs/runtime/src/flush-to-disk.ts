import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Waits until the disk has a file's content, or a folder's names. A power cut can undo a rename until then. */
export function flushToDisk(path: string): void {
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
