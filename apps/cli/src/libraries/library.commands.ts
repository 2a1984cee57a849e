import { addSource, listLibraries } from '@sluice/contracts';
import type { Command } from 'commander';
import { printList } from '../output/print.ts';
import { connect } from '../server/connection.ts';
import { addNamed } from '../sources/add-named.ts';
import { printAdded } from '../sources/print-saved.ts';
import { addChangeCommands } from './change.commands.ts';
import { addExportCommand } from './export.command.ts';
import { addImportCommand } from './import.command.ts';
import { addReadCommands } from './read.commands.ts';

export function addLibraryCommands(program: Command): void {
  const group = program.command('library').description('keep Markdown files that agents read and write');
  addNamed(group, 'add', 'make an empty library', add);
  group.command('list').description('list the libraries, with your role in each').action(list);
  addReadCommands(group);
  addChangeCommands(group);
  addImportCommand(group);
  addExportCommand(group);
}

async function add(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const source = await client.call(addSource, { slug, config: { type: 'library' } });
  printAdded(command, source);
}

async function list(_flags: object, command: Command): Promise<void> {
  const { client } = await connect(command);
  const libraries = await client.all(listLibraries, {});
  printList(command, libraries, 'No libraries. Make one with: sluice library add NAME', {
    library: ({ library }) => library,
    access: ({ access }) => access.map(({ role, path }) => `${role} on ${path}`).join(', '),
  });
}
