import {
  disableSource,
  enableSource,
  listSources,
  removeSource,
  showSource,
  testSource,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { profileOption } from '../input/profile.ts';
import { print, printList } from '../output/print.ts';
import { withProgress } from '../output/progress.ts';
import { done } from '../output/style.ts';
import { addAllowReadsCommand } from '../permissions/permission.commands.ts';
import { connect } from '../server/connection.ts';
import { addNamed } from './add-named.ts';
import { describeSource, describeTest, isConnected, reviewCommand, statusOf } from './describe-source.ts';
import { addExportCommand } from './export.command.ts';
import { addLoadingCommand } from './loading.command.ts';
import { printSaved } from './print-saved.ts';
import { addReviewCommands } from './review.commands.ts';
import { addSecretsCommand } from './secrets.command.ts';

const NO_SOURCES = `No sources yet. Add one:
  sluice mcp add NAME --url URL
  sluice mcp add NAME -- COMMAND [ARG…]`;

export function addSourceCommands(program: Command): void {
  const group = program.command('source').description('list, review, test, pause, export and remove sources');
  addListCommand(group);
  addNamed(group, 'show', "show a source's settings, tools and last state", show);
  addNamed(group, 'test', 'connect to a source now; fails if that does not work', test);
  addReviewCommands(group);
  addAllowReadsCommand(group);
  addSecretsCommand(group);
  addLoadingCommand(group);
  addNamed(group, 'enable', 'resume a paused source and test it', enable);
  addNamed(group, 'disable', 'pause a source without deleting it', disable);
  addRemoveCommand(group);
  addExportCommand(group);
}

export function addListCommand(group: Command, type?: string): void {
  const command = group
    .command('list')
    .description('list sources with their last observed status')
    .addOption(profileOption('with your sign-ins of this profile'));
  command.action(async () => {
    const { client } = await connect(command);
    const sources = await client.all(listSources, {});
    const shown = sources.filter((source) => type === undefined || source.type === type);
    printList(command, shown, NO_SOURCES, {
      source: (source) => source.slug,
      type: (source) => source.type,
      status: statusOf,
      tools: (source) => String(source.toolCount),
      tokens: ({ tokenCost, loading }) =>
        `~${tokenCost.toLocaleString('en')}${loading === 'on-demand' ? ', on demand' : ''}`,
      'to review': reviewCommand,
      cause: (source) => source.connectionError ?? '',
    });
  });
}

export function addRemoveCommand(group: Command): void {
  addNamed(group, 'remove', 'delete a source and its secrets, or reject a proposed one', remove);
}

async function test(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const source = await withProgress(`Testing ${slug}`, client.call(testSource, { slug }));
  if (!isConnected(source)) process.exitCode = 1;
  print(command, source, () => describeTest(source));
}

async function show(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const source = await client.call(showSource, { slug });
  print(command, source, () => describeSource(source));
}

async function enable(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  printSaved(command, 'Enabled', await withProgress(`Testing ${slug}`, client.call(enableSource, { slug })));
}

async function disable(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  const source = await client.call(disableSource, { slug });
  print(command, source, () => done(`Disabled ${slug}. Resume it with: sluice source enable ${slug}`));
}

async function remove(command: Command, slug: string): Promise<void> {
  const { client } = await connect(command);
  print(command, await client.call(removeSource, { slug }), () => done(`Removed ${slug} and its secrets.`));
}
