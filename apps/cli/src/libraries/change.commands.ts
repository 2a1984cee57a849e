import { buffer } from 'node:stream/consumers';
import {
  type Changed,
  deleteFile,
  moveFile,
  purgeFile,
  restoreFile,
  safeLine,
  SluiceError,
  writeFile,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { count, done } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { inLibrary, versionNumber } from './in-library.ts';

const FILE_OR_FOLDER = 'a file, or a folder';

export function addChangeCommands(group: Command): void {
  const writes = {
    write: 'create or replace a file, or one section',
    append: 'add to the end of a file, or of one section',
  };
  for (const [name, description] of Object.entries(writes)) {
    inLibrary(group, name, description)
      .argument('<path>', 'such as /team/notes.md')
      .argument('[text]', 'the Markdown (default: standard input)')
      .option('--section <section>', 'a slug path such as decisions/database, or an ordinal such as 2.1')
      .option(
        '--if-version <version>',
        'refuse unless the file is at this version; 0: unless it is new',
        versionNumber,
      )
      // Markdown often starts with a dash.
      .allowUnknownOption()
      .action(write);
  }
  inLibrary(group, 'move', 'move or rename, with the history')
    .argument('<path>', FILE_OR_FOLDER)
    .argument('<to>', 'its whole new path')
    .action(move);
  inLibrary(group, 'delete', 'put in the trash')
    .argument('<path>', FILE_OR_FOLDER)
    .option('--recursive', 'needed for a folder')
    .action(remove);
  inLibrary(group, 'restore', 'bring back from the trash, or go back to an earlier version')
    .argument('<path>', FILE_OR_FOLDER)
    .option('--at <version>', "make the file's text at this version the latest", versionNumber)
    .action(restore);
  inLibrary(group, 'purge', 'erase what is in the trash, with every version, for good')
    .argument('<path>', `${FILE_OR_FOLDER}; / empties the trash`)
    .action(purge);
}

async function write(
  library: string,
  path: string,
  text: string | undefined,
  flags: { section?: string; ifVersion?: number },
  command: Command,
): Promise<void> {
  const option = [path, text ?? ''].find((word) => /^--?[a-z][\w-]*(=|$)/i.test(word));
  if (option && !process.argv.includes('--')) command.error(`error: unknown option '${option}'`);
  const content = text === undefined || text === '-' ? await readInput() : text;
  const { client } = await connect(command);
  const mode = command.name() === 'append' ? 'append' : 'replace';
  const saved = await client.call(writeFile, { library, path, content, mode, ...flags });
  print(command, saved, () => done(`Saved ${safeLine(saved.path)} as version ${saved.version}.`));
}

async function readInput(): Promise<string> {
  const { decodeText } = await import('@sluice/source-format');
  const text = process.stdin.isTTY ? '' : decodeText(await buffer(process.stdin), 'Standard input');
  if (text !== '') return text;
  throw new SluiceError(
    'invalid_input',
    'Give the text as an argument, or pipe it in. For an empty file, give "".',
  );
}

async function move(
  library: string,
  path: string,
  to: string,
  _flags: object,
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  printChanged(command, 'Moved', 'to', await client.call(moveFile, { library, path, to }));
}

async function remove(
  library: string,
  path: string,
  flags: { recursive?: true },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  printChanged(
    command,
    'Put',
    'in the trash from',
    await client.call(deleteFile, { library, path, ...flags }),
  );
}

async function restore(
  library: string,
  path: string,
  flags: { at?: number },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  printChanged(
    command,
    'Restored',
    'at',
    await client.call(restoreFile, { library, path, version: flags.at }),
  );
}

async function purge(library: string, path: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printChanged(command, 'Erased', 'at', await client.call(purgeFile, { library, path }));
}

function printChanged(
  command: Command,
  verb: string,
  where: string,
  changed: Pick<Changed, 'files' | 'path'>,
): void {
  print(command, changed, () =>
    done(`${verb} ${count(changed.files, 'file')} ${where} ${safeLine(changed.path)}.`),
  );
}
