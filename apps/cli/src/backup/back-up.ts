import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, sep } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import { knowsAll, type Schema, type Snapshot, type Store } from '@sluice/database';
import { workspacesFolder } from '@sluice/runtime';
import type { Install } from '../start/install.ts';
import { readServerFile } from '../start/server-file.ts';
import { writeBackup } from './backup-file.ts';
import { copyFolders } from './copy-folders.ts';
import type { Entry } from './entries.ts';
import { assertNoUnfinishedRestore } from './unfinished-restore.ts';

export interface BackupReport {
  file: string;
  bytes: number;
  home: string;
  database: string;
  hasSourceFolders: boolean;
  hasRootKey: false;
  /** The key that a restore needs. */
  rootKeyId: string;
}

const SAME_SETTINGS = 'Give this command the SLUICE_HOME and DATABASE_URL that Sluice runs with.';

export async function backUp(install: Install, file: string, mayReplace: boolean): Promise<BackupReport> {
  const { settings, schemas, store } = install;
  const { home } = settings;
  const folders = workspacesFolder(home);
  assertFit(file, folders, mayReplace);
  assertNoUnfinishedRestore(home);
  await assertIsTheData(store, home);

  const snapshot = await store.snapshot();
  let rootKeyId = '';
  async function* entries(): AsyncIterable<Entry> {
    yield* copyFolders(folders, () => snapshot.renew());
    const time = new Date().toISOString();
    const migrations: Record<string, string[]> = {};
    for (const schema of schemas) migrations[schema.name] = await migrationsOf(snapshot, schema, store);
    rootKeyId = await install.rootKeyIdIn(snapshot);
    yield { type: 'moment', time, rootKeyId, migrations };
    for (const schema of schemas) {
      const leftOut = [`${schema.name}_migrations`, ...(schema.derived?.tables ?? [])];
      for (const table of await snapshot.tables(schema)) {
        if (leftOut.includes(table.name)) continue;
        yield { type: 'table', schema: schema.name, ...table };
        for await (const rows of snapshot.rows(schema, table)) yield { type: 'rows', rows };
      }
    }
  }
  await writeBackup(file, entries()).finally(() => snapshot.close());
  const bytes = statSync(file).size;
  const hasSourceFolders = existsSync(folders);
  return { file, bytes, home, database: store.label, hasSourceFolders, hasRootKey: false, rootKeyId };
}

function assertFit(file: string, folders: string, mayReplace: boolean): void {
  const refuse = (cause: string): never => {
    throw new SluiceError('invalid_input', `Cannot write the backup to ${file}: ${cause}`);
  };
  if (!existsSync(dirname(file))) refuse(`there is no folder ${dirname(file)}.`);
  if (existsSync(folders) && (realpathSync(dirname(file)) + sep).startsWith(realpathSync(folders) + sep))
    refuse('it would be a part of itself. Choose a place outside the source folders.');
  const present = statSync(file, { throwIfNoEntry: false });
  if (present && !present.isFile()) refuse('that is no ordinary file. Give the name of one.');
  if (present?.size && !mayReplace)
    refuse('that file exists. Choose another name, or replace it with --force.');
}

async function assertIsTheData(store: Store, home: string): Promise<void> {
  const missing = await store.missing();
  if (missing.length > 0)
    throw new SluiceError(
      'invalid_setting',
      `${store.label} holds no data of ${missing.join(', ')}. ${SAME_SETTINGS}`,
    );
  if (readServerFile(home) && !(await store.isInUse()))
    throw new SluiceError(
      'invalid_setting',
      `The running Sluice does not use ${store.label}. ${SAME_SETTINGS}`,
    );
  const marks = store.leftBehindMarks();
  if (marks.length > 0)
    throw new SluiceError(
      'invalid_setting',
      `Sluice last ran on PostgreSQL, so ${store.label} is out of date. ${SAME_SETTINGS} Under Compose, use postgres-admin.\n` +
        `To back up the old state all the same, first run: rm ${marks.join(' ')}`,
    );
}

async function migrationsOf(snapshot: Snapshot, schema: Schema, { label }: Store): Promise<string[]> {
  const applied: string[] = [];
  for await (const rows of snapshot.rows(schema, { name: `${schema.name}_migrations`, columns: ['name'] }))
    applied.push(...(rows.flat() as string[]));
  if (knowsAll(schema, applied)) return applied;
  throw new SluiceError(
    'invalid_setting',
    `A newer release of Sluice has written ${label}. Make the backup with that release.`,
  );
}
