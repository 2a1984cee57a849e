import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { ReplicaPlace, StoringService } from '@sluice/contracts';
import { isPostgresUrl, newId, type Settings } from '@sluice/runtime';

/** Auth keeps the owner's token in the home, and the registry the source folders. */
const KEEPING_FILES: StoringService[] = ['auth', 'registry'];

export function placeOf(service: StoringService, { database, home, keepsFolders }: Settings): ReplicaPlace {
  return {
    host: hostname(),
    seniority: newId(new Date().toISOString()),
    storage: isPostgresUrl(database) ? 'postgres' : idOf(database),
    keptHome: keepsFolders && KEEPING_FILES.includes(service) ? idOf(join(home, 'run')) : undefined,
  };
}

/** Why a replica at `own` must not serve beside one at `other`. */
export function conflictBetween(
  service: StoringService,
  own: ReplicaPlace,
  other: ReplicaPlace,
): string | undefined {
  const running = `Another ${service} service is running on ${other.host}`;
  if (own.storage !== other.storage) {
    return (
      `${running}, with a different database. Give all replicas one PostgreSQL database in DATABASE_URL, ` +
      'or on one machine the same SQLite folder.'
    );
  }
  if (!own.keptHome || !other.keptHome || own.keptHome === other.keptHome) return undefined;
  return (
    `${running}, and keeps its files in a different SLUICE_HOME. Let replicas share one home, ` +
    'or give this one a name of its own in SLUICE_INSTANCE.'
  );
}

/** Paths cannot be compared, since containers mount one folder at two, and two folders at one. */
function idOf(folder: string): string {
  const file = join(folder, 'id');
  if (!existsSync(file)) {
    const id = newId('folder');
    const draft = `${file}.${id}`;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(draft, id, { mode: 0o600 });
    try {
      // Unlike a rename, it leaves the file of a quicker process alone.
      linkSync(draft, file);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readFileSync(file, 'utf8');
}
