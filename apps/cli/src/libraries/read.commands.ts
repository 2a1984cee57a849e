import { fileHistory, type FileVersion, listTree, readFile, safeText, searchFiles } from '@sluice/contracts';
import type { Command } from 'commander';
import { wholeNumber } from '../input/values.ts';
import { print, printList, wantsJson } from '../output/print.ts';
import { localTime } from '../output/style.ts';
import { connect } from '../server/connection.ts';
import { inLibrary, versionNumber } from './in-library.ts';

const PROVENANCE: Record<string, (row: Partial<FileVersion>) => string> = {
  version: ({ version }) => String(version ?? ''),
  agent: ({ agent }) => agent ?? '',
  owner: ({ owner }) => owner ?? '',
  time: ({ time }) => (time ? localTime(time) : ''),
};

export function addReadCommands(group: Command): void {
  inLibrary(group, 'tree', 'list the files, with who wrote each last')
    .argument('[path]', 'only this folder')
    .option('--depth <levels>', 'stop at folders this deep', wholeNumber(1, 1000))
    .option('--deleted', 'list the trash')
    .action(tree);
  inLibrary(group, 'read', 'print a file')
    .argument('<path>', 'such as /team/notes.md')
    .option(
      '--section <section>',
      'only this section: a slug path such as decisions/database, or an ordinal such as 2.1',
    )
    .option('--at <version>', 'as it was at this version', versionNumber)
    .action(read);
  inLibrary(group, 'outline', "list a file's sections").argument('<path>', 'the file').action(outline);
  inLibrary(group, 'search', 'find the files that hold all of some words')
    .argument('<words...>', `words, or '"a phrase"' with quotes that the shell passes on`)
    .option('--path <path>', 'only in this folder')
    .option('--limit <files>', 'at most this many (default: 20)', wholeNumber(1, 1000))
    .action(search);
  inLibrary(group, 'history', "list a file's versions, newest first")
    .argument('<path>', 'the file')
    .action(history);
}

async function tree(
  library: string,
  path: string | undefined,
  flags: { depth?: number; deleted?: boolean },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const entries = await client.all(listTree, { library, path, ...flags });
  printList(command, entries, 'No files.', {
    path: (entry) => (entry.type === 'folder' ? `${entry.path}/` : entry.path),
    bytes: (entry) => (entry.type === 'file' ? String(entry.bytes) : ''),
    ...PROVENANCE,
  });
}

async function read(
  library: string,
  path: string,
  flags: { section?: string; at?: number },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const file = await client.call(readFile, { library, path, section: flags.section, version: flags.at });
  // A pipe or a file gets the very bytes.
  if (wantsJson(command) || process.stdout.isTTY) print(command, file, () => safeText(file.content!));
  else process.stdout.write(file.content!);
}

async function outline(library: string, path: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const file = await client.call(readFile, { library, path, outline: true });
  printList(command, file.outline!, 'The file has no headings.', {
    ordinal: ({ ordinal }) => ordinal,
    section: ({ section }) => section,
    line: ({ line }) => String(line),
  });
}

async function search(
  library: string,
  words: string[],
  { path, limit = 20 }: { path?: string; limit?: number },
  command: Command,
): Promise<void> {
  const { client } = await connect(command);
  const hits = [];
  for await (const page of client.pages(searchFiles, { library, query: words.join(' '), path, limit }))
    if (hits.push(...page) >= limit) break;
  printList(command, hits.slice(0, limit), 'No file matches.', {
    path: (hit) => hit.path,
    snippet: (hit) => hit.snippet,
  });
}

async function history(library: string, path: string, _flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  printList(command, await client.all(fileHistory, { library, path }), 'No versions.', {
    ...PROVENANCE,
    change: ({ change, section }) => (section ? `${change} of ${section}` : change),
    path: (entry) => entry.path,
  });
}
