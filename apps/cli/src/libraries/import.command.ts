import { readdir, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import {
  FilePath,
  FolderPath,
  importFiles,
  isMarkdownName,
  joinPaths,
  MAX_FILES_PER_IMPORT,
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

const LENGTH_PER_BATCH = 1024 * 1024;
/** Far past any server's limit, and not worth reading. */
const MAX_FILE_BYTES = 256 * 1024 * 1024;
const TOO_LARGE = new Set(['file_too_large', 'request_too_large']);

interface File {
  path: string;
  content: string;
}

export function addImportCommand(group: Command): void {
  inLibrary(group, 'import', "copy a folder's Markdown files in; one that differs gets a new version")
    .argument('<folder>', 'on this machine. Dot files, dot folders, links and other files are passed over')
    .option('--path <path>', 'the folder of the library to put them in', '/')
    .action(run);
}

async function run(
  library: string,
  folder: string,
  flags: { path: string },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const job = new Import(client, library, parseInput(FolderPath, flags.path));
  await withProgress(`Importing ${folder}`, job.run(folder));
  const { created, updated, unchanged, ignored } = job.outcome;
  const others = ignored > 0 ? ` Passed over ${count(ignored, 'other file')}.` : '';
  const summary = `Imported into ${library}: ${created} new, ${updated} updated, ${unchanged} unchanged.${others}`;
  printTransfer(command, job.outcome, summary);
}

class Import {
  readonly outcome = { created: 0, updated: 0, unchanged: 0, ignored: 0, failed: [] as Failed[] };
  private readonly taken = new Set<string>();

  constructor(
    private readonly client: SluiceClient,
    private readonly library: string,
    private readonly path: string,
  ) {}

  async run(folder: string): Promise<void> {
    let batch: File[] = [];
    let length = 0;
    for await (const file of this.filesIn(folder, '')) {
      if (batch.length === MAX_FILES_PER_IMPORT || length + file.content.length > LENGTH_PER_BATCH) {
        await this.send(batch);
        [batch, length] = [[], 0];
      }
      batch.push(file);
      length += file.content.length;
    }
    await this.send(batch);
  }

  private async *filesIn(root: string, within: string): AsyncGenerator<File> {
    const entries = await readdir(join(root, within), { withFileTypes: true }).catch((error: Error) => {
      if (within === '') throw new SluiceError('invalid_input', `Cannot read the folder: ${error.message}`);
      this.outcome.failed.push({ path: within, cause: error.message });
      return [];
    });
    for (const entry of entries) {
      const path = `${within}/${entry.name}`;
      if (entry.name.startsWith('.')) continue;
      if (entry.isDirectory()) yield* this.filesIn(root, path);
      else if (!entry.isFile() || !isMarkdownName(path)) this.outcome.ignored++;
      else {
        const file = await this.read(root, path).catch(
          (error: Error) => void this.outcome.failed.push({ path, cause: error.message }),
        );
        if (file) yield file;
      }
    }
  }

  private async read(root: string, path: string): Promise<File> {
    const { decodeText } = await import('@sluice/source-format');
    const target = parseInput(FilePath, joinPaths(this.path, path));
    if (this.taken.has(target))
      throw new Error('Another file has the same name, in another form of Unicode.');
    this.taken.add(target);
    if ((await stat(join(root, path))).size > MAX_FILE_BYTES)
      throw new Error('It is too large for a library.');
    return { path, content: decodeText(await readFile(join(root, path)), path.split('/').at(-1)!) };
  }

  private async send(files: File[]): Promise<void> {
    try {
      const counts = await this.client.call(importFiles, { library: this.library, path: this.path, files });
      for (const name of ['created', 'updated', 'unchanged'] as const) this.outcome[name] += counts[name];
    } catch (error) {
      if (!(error instanceof SluiceError) || !TOO_LARGE.has(error.code)) throw error;
      if (files.length === 1) this.outcome.failed.push({ path: files[0]!.path, cause: error.message });
      else for (const file of files) await this.send([file]);
    }
  }
}
