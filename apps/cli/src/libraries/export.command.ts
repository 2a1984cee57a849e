import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import {
  exportFiles,
  FilePath,
  FolderPath,
  parseInput,
  type SluiceClient,
  SluiceError,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { withProgress } from '../output/progress.ts';
import { count } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { inLibrary } from './in-library.ts';
import { type Failed, printTransfer } from './print-transfer.ts';

export function addExportCommand(group: Command): void {
  inLibrary(group, 'export', 'write the files into a folder, byte for byte')
    .argument('<folder>', 'on this machine: a new one, or one with nothing but dot files and dot folders')
    .option('--path <path>', 'only what is in this folder of the library', '/')
    .action(run);
}

async function run(library: string, given: string, flags: { path: string }, command: Command): Promise<void> {
  const { client } = await connect(command);
  const folder = resolve(given);
  const path = parseInput(FolderPath, flags.path);
  await assertEmpty(folder);
  const outcome = await withProgress(`Exporting ${library}`, writeAll(client, library, path, folder));
  if (path !== '/' && outcome.files + outcome.failed.length === 0)
    throw new SluiceError('path_not_found', `There are no files under ${path}, so nothing was written.`);
  printTransfer(command, outcome, `Exported ${count(outcome.files, 'file')} to ${folder}.`);
}

/** No library's path starts a name with a dot, so nothing that is there can be overwritten, or be a link to follow. */
async function assertEmpty(folder: string): Promise<void> {
  const names = await readdir(folder).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw new SluiceError('invalid_input', `Cannot write to ${folder}: ${error.message}`);
  });
  if (names.some((name) => !name.startsWith('.')))
    throw new SluiceError(
      'invalid_input',
      `${folder} is not empty, so nothing was written. Name another folder.`,
    );
}

async function writeAll(
  client: SluiceClient,
  library: string,
  from: string,
  folder: string,
): Promise<{ folder: string; files: number; failed: Failed[] }> {
  const failed: Failed[] = [];
  let files = 0;
  for await (const page of client.pages(exportFiles, { library, path: from })) {
    for (const { path, content } of page) {
      try {
        // The server may be someone else's, so its paths are checked here too.
        const file = join(folder, parseInput(FilePath, path.slice(from.length)));
        await mkdir(dirname(file), { recursive: true });
        // On a disk that ignores letter case, two paths may name one file.
        await writeFile(file, content, { flag: 'wx' });
        files++;
      } catch (error) {
        failed.push({ path, cause: (error as Error).message });
      }
    }
  }
  return { folder, files, failed };
}
