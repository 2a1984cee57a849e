import { lstatSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import { knowsAll, type Schema, StagedSchema, type Store, type TableShape } from '@sluice/database';
import { flushToDisk, flushTree, move, workspacesFolder } from '@sluice/runtime';
import { lockHome, prepareHome } from '../start/home.ts';
import type { Install } from '../start/install.ts';
import { readBackup, tooNew, unusable } from './backup-file.ts';
import type { Moment } from './entries.ts';
import { StagedFolders } from './staged-folders.ts';
import { withUnfinishedNote } from './unfinished-restore.ts';

export interface RestoreReport {
  file: string;
  /** When the backup was made. */
  time: string;
  home: string;
  database: string;
  /** Where the state from before is now. */
  setAside: string[];
  /** Whether a retired root key seals the restored vault. */
  needsRotation: boolean;
}

/** Checks the whole backup, builds its state beside the present one, and only then swaps the two. */
export async function restore(install: Install, file: string): Promise<RestoreReport> {
  const { settings, schemas, store, rootKeys } = install;
  const { home } = settings;
  const moment = await check(file, schemas);
  if (!rootKeys.has(moment.rootKeyId)) {
    throw new SluiceError(
      'wrong_root_key',
      `The backup needs the root key ${moment.rootKeyId}, which is not in ${rootKeys.origin}. ` +
        'Add it there, on a line of its own or after a comma. Nothing was changed.',
    );
  }
  prepareHome(home);
  lockHome(home);
  await assertStopped(store);

  const folders = new StagedFolders(join(home, 'run', 'restoring'));
  const dropFolders = (): void => rmSync(folders.root, { recursive: true, force: true });
  try {
    dropFolders();
    await stage(file, moment, schemas, await store.openStage(), folders);
    await assertStopped(store);
    const aside = join(settings.setAsideFolder, new Date().toISOString().replace(/[:.]/g, '-'));
    const note = `It was restoring ${file}, and setting the state from before aside in ${aside}.`;
    const setAside = await withUnfinishedNote(home, note, () => swap(store, folders, home, aside));
    const needsRotation = rootKeys.newest().id !== moment.rootKeyId;
    return { file, time: moment.time, home, database: store.label, setAside, needsRotation };
  } finally {
    dropFolders();
    // The next restore drops it too.
    await store.dropStage().catch(() => {});
  }
}

async function check(file: string, schemas: Schema[]): Promise<Moment> {
  let [version, moment]: [string, Moment?] = [''];
  for await (const entry of readBackup(file)) {
    if (entry.type === 'sluice-backup') ({ version } = entry);
    if (entry.type === 'moment') moment = entry;
  }
  if (!moment) throw unusable(file, 'is damaged');
  for (const [name, applied] of Object.entries(moment.migrations)) {
    const schema = schemas.find((each) => each.name === name);
    if (!schema || !knowsAll(schema, applied)) throw tooNew(file, version);
  }
  return moment;
}

async function assertStopped(store: Store): Promise<void> {
  if (!(await store.isInUse())) return;
  throw new SluiceError(
    'invalid_setting',
    `Sluice is still running on ${store.label}. Stop every service, then restore. Nothing was changed.`,
  );
}

async function stage(
  file: string,
  moment: Moment,
  schemas: Schema[],
  location: string,
  folders: StagedFolders,
): Promise<void> {
  const staged = new Map<string, StagedSchema>();
  try {
    for (const schema of schemas)
      staged.set(
        schema.name,
        await StagedSchema.open(schema, moment.migrations[schema.name] ?? [], location),
      );
    let table: (TableShape & { schema: string }) | undefined;
    for await (const entry of readBackup(file)) {
      if (entry.type === 'table') await staged.get(entry.schema)!.clear((table = entry));
      else if (entry.type === 'rows') await staged.get(table!.schema)!.add(table!, entry.rows);
      else if ('path' in entry || entry.type === 'data') folders.add(entry);
    }
    for (const schema of staged.values()) await schema.finish();
    if (isThere(folders.root)) flushTree(folders.root);
  } catch (error) {
    throw unusable(file, `cannot be restored: ${(error as Error).message.replace(/\.$/, '')}`);
  } finally {
    for (const schema of staged.values()) await schema.close();
  }
}

/** If the backup has no folders, the registry writes them anew from its tables. */
async function swap(store: Store, folders: StagedFolders, home: string, aside: string): Promise<string[]> {
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  flushToDisk(dirname(aside));
  const data = await store.swap(aside);
  const hadFolders = isThere(workspacesFolder(home));
  if (hadFolders) move(workspacesFolder(home), workspacesFolder(aside));
  if (isThere(folders.root)) move(folders.root, workspacesFolder(home));
  return [...(data ? [data] : []), ...(hadFolders ? [workspacesFolder(aside)] : [])];
}

function isThere(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}
