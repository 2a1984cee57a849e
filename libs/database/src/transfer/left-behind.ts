import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isPostgresUrl, type Settings } from '@sluice/runtime';
import type { Schema } from '../engine.ts';

export const LEFT_BEHIND = '.left-behind';

/** Marks a SQLite file while its service runs on PostgreSQL. Otherwise a backup job would go on saving the old state. */
export function markIfLeftBehind({ name }: Schema, { database, dataFolder }: Settings): void {
  const mark = join(dataFolder, name + LEFT_BEHIND);
  if (!isPostgresUrl(database)) rmSync(mark, { force: true });
  else if (existsSync(join(dataFolder, `${name}.sqlite`))) writeFileSync(mark, '', { mode: 0o600 });
}
