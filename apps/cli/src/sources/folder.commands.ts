import { resolve } from 'node:path';
import { addSource } from '@sluice/contracts';
import type { Command } from 'commander';
import { repeated, slug as parseSlug } from '../input/values.ts';
import { withProgress } from '../output/progress.ts';
import { connect } from '../server/connection.ts';
import { printAdded } from './print-saved.ts';
import { isElsewhere, runnerOption } from './runner-option.ts';
import { toolTimeoutOption } from './source-options.ts';

/** What the server makes sense of, or refuses, by itself: its user's home, and a Windows drive. */
const NOT_RELATIVE = /^(~|\$\{?HOME\b|[A-Za-z]:[\\/]|$)/;

interface FolderFlags {
  dotPath?: string[];
  runner?: string;
  toolTimeout?: number;
}

export function addFolderCommands(program: Command): void {
  program
    .command('folder')
    .description('add folders that agents can read and search')
    .command('add')
    .description("save a folder of Sluice's machine as a read-only source, and test it")
    .argument('<name>', "the source's slug", parseSlug)
    .argument('<path>', 'the folder')
    .option('--dot-path <name>', 'also serve this dot file or dot folder; repeatable', repeated())
    .addOption(runnerOption())
    .addOption(toolTimeoutOption())
    .action(add);
}

async function add(slug: string, given: string, flags: FolderFlags, command: Command): Promise<void> {
  const { client, isLocal } = await connect(command);
  const path = isLocal && !isElsewhere(flags.runner) && !NOT_RELATIVE.test(given) ? resolve(given) : given;
  const local = { path, dotPaths: flags.dotPath, runner: flags.runner };
  const config = { type: 'local' as const, local, toolTimeoutMs: flags.toolTimeout };
  const source = await withProgress(`Testing ${slug}`, client.call(addSource, { slug, config }));
  printAdded(command, source);
}
