import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const folders = [];
process.on('exit', () =>
  folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 5 })),
);

/** A new folder that lasts until the run ends. */
export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'sluice-bench-')));
  return folders.at(-1);
}
