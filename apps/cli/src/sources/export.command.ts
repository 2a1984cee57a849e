import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import {
  exportSource,
  listSources,
  safeLine,
  secretNamesOf,
  SluiceError,
  type SourceExport,
} from '@sluice/contracts';
import type { Command } from 'commander';
import { slug as parseSlug } from '../input/values.ts';
import { print } from '../output/print.ts';
import { count, done } from '../output/style.ts';
import { connect } from '../server/connection.ts';

const DEFAULT_FOLDER = 'sluice-sources';
const SOURCES_AT_ONCE = 8;

export function addExportCommand(group: Command): void {
  group
    .command('export')
    .description('write sources as folders, without their secrets, for `sluice import`')
    .argument('[name]', 'one source; by default, all')
    .argument('[folder]', `where to put a folder for each (default: ./${DEFAULT_FOLDER})`)
    .addHelpText('after', '\nExamples:\n  sluice source export ./team\n  sluice source export tracker ./team')
    .action(run);
}

async function run(
  first: string | undefined,
  second: string | undefined,
  _flags: object,
  command: Command,
): Promise<void> {
  const [name, folder = DEFAULT_FOLDER] =
    second === undefined && /[./\\]/.test(first ?? '') ? [undefined, first] : [first, second];
  const { client } = await connect(command);
  const slugs = name ? [parseSlug(name)] : (await client.all(listSources, {})).map(({ slug }) => slug);
  const taken = slugs.map((slug) => resolve(folder, slug)).find((path) => existsSync(path));
  if (taken)
    throw new SluiceError(
      'invalid_input',
      `${taken} exists already, so nothing was written. Name another folder.`,
    );
  const inTurn = (await import('p-limit')).default(SOURCES_AT_ONCE);
  const sources = await inTurn.map(slugs, (slug) => client.call(exportSource, { slug }));
  await inTurn.map(sources, (source) => write(resolve(folder, source.slug), source));

  const written = sources.map(({ slug, config }) => ({
    slug,
    path: resolve(folder, slug),
    secrets: secretNamesOf(config),
  }));
  print(command, written, () => [
    done(`Exported ${count(written.length, 'source')} to ${safeLine(resolve(folder))}.`),
    ...written
      .filter(({ secrets }) => secrets.length > 0)
      .map(({ slug, secrets }) => `  ${slug} will ask for: ${secrets.join(', ')}`),
  ]);
}

async function write(path: string, source: SourceExport): Promise<void> {
  const { filesOf } = await import('@sluice/source-format');
  try {
    await mkdir(path, { recursive: true });
    for (const [name, content] of filesOf(source)) await writeFile(join(path, name), content, { flag: 'wx' });
  } catch (error) {
    throw new SluiceError('invalid_input', `Cannot write ${path}: ${(error as Error).message}`);
  }
}
