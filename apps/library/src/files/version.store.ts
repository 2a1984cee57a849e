import { setImmediate as yieldTurn } from 'node:timers/promises';
import { isWithin, SluiceError } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { COLUMNS, type FileRow, textOf, type VersionRow } from './file.store.ts';
import { applyUndo, type Undo } from './undo.ts';

const BATCH = 1000;

/** A file that was moved keeps its past from those who could not read it where it was. */
function isVisible({ path }: VersionRow, file: FileRow, readable: string[]): boolean {
  return path === file.path || readable.some((prefix) => isWithin(path, prefix));
}

/** The visible versions between `after` and `before`, newest first. */
export async function findVersions(
  manager: EntityManager,
  file: FileRow,
  readable: string[],
  { after = 0, before = file.version + 1, limit }: { after?: number; before?: number; limit: number },
): Promise<VersionRow[]> {
  const visible: VersionRow[] = [];
  for (let below = Math.min(before, file.version + 1); ;) {
    const rows = await manager.sql<VersionRow[]>`
      SELECT ${COLUMNS} FROM library_versions v
      WHERE v.file = ${file.file} AND v.version > ${after} AND v.version < ${below}
      ORDER BY v.version DESC LIMIT ${BATCH}`;
    visible.push(...rows.filter((row) => isVisible(row, file, readable)));
    if (rows.length < BATCH || visible.length >= limit) return visible.slice(0, limit);
    below = rows.at(-1)!.version;
  }
}

export async function findVersion(
  manager: EntityManager,
  file: FileRow,
  readable: string[],
  version: number,
): Promise<VersionRow | undefined> {
  const [row] = await findVersions(manager, file, readable, {
    after: version - 1,
    before: version + 1,
    limit: 1,
  });
  return row;
}

export function noSuchVersion({ path }: FileRow, version: number): SluiceError {
  return new SluiceError(
    'version_not_found',
    `${path} has no version ${version}. file_history lists its versions.`,
  );
}

/** Only a file's latest text is stored. Each version holds what it replaced, and now and then all of it. */
export async function textAt(manager: EntityManager, file: FileRow, version: number): Promise<string> {
  const [whole] = await manager.sql<{ version: number }[]>`
    SELECT version FROM library_versions
    WHERE file = ${file.file} AND version > ${version} AND kept_start = 0 AND kept_end = 0 ORDER BY version LIMIT 1`;
  const steps = await manager.sql<{ id: number }[]>`
    SELECT id FROM library_versions
    WHERE file = ${file.file} AND version > ${version} AND version <= ${whole?.version ?? file.version}
      AND kept_start IS NOT NULL ORDER BY version DESC`;
  let text = whole ? '' : await textOf(manager, file);
  for (const { id } of steps) {
    const [undo] = await manager.sql<[Undo]>`
      SELECT kept_start AS "keptStart", kept_end AS "keptEnd", replaced FROM library_versions WHERE id = ${id}`;
    text = applyUndo(text, undo);
    await yieldTurn();
  }
  return text;
}
