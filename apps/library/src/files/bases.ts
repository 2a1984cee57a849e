import { Injectable } from '@nestjs/common';
import { isWithin, type LibraryInvocation, SluiceError } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Jobs } from '../jobs/jobs.ts';
import {
  findFile,
  isDeleted,
  loadFile,
  provenanceOf,
  type StoredFile,
  type VersionRow,
  viewOf,
} from './file.store.ts';
import { findVersion, findVersions, textAt } from './version.store.ts';

const MAX_CHANGES_NAMED = 10;

type Invocation = LibraryInvocation<{ path: string; ifVersion?: number }>;

/** A grant of some tools may allow a write and no read. An error then tells nothing of the text. */
export function mayRead({ readable, input }: Invocation): boolean {
  return readable.some((prefix) => isWithin(input.path, prefix));
}

/** Finds what a change starts from. */
@Injectable()
export class Bases {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  /** The file may be in the trash. Throws `version_conflict`. */
  async find(invocation: Invocation): Promise<StoredFile | undefined> {
    const { path, ifVersion } = invocation.input;
    const base = await this.database.read((manager) => loadFile(manager, invocation.libraryId, path));
    const isNew = !base || isDeleted(base.file);
    if (ifVersion === undefined || ifVersion === base?.file.version || (ifVersion === 0 && isNew))
      return base;
    if (base) throw await this.conflictOf(invocation, base, ifVersion);
    const cause = `There is no file ${path} at version ${ifVersion} or any other. It may have been moved.`;
    throw new SluiceError('version_conflict', cause, { version: 0 });
  }

  private async conflictOf(
    invocation: Invocation,
    base: StoredFile,
    ifVersion: number,
  ): Promise<SluiceError> {
    const { path, version } = base.file;
    const [since, before] = mayRead(invocation) ? await this.pastOf(invocation, base, ifVersion) : [[]];
    const diff =
      before === undefined ? undefined : await this.jobs.run('describeDifference', before, base.text);
    const lines = [
      `${path} is at version ${version}, not ${ifVersion}, so nothing was changed. Read it again.`,
      ...since.map(
        (row) =>
          `Version ${row.version}: ${row.change}${row.section ? ` of ${row.section}` : ''} by ${provenanceOf(row)}`,
      ),
      ...(diff ? [diff] : []),
    ];
    return new SluiceError('version_conflict', lines.join('\n'), {
      version,
      changes: since.map(viewOf),
      diff,
    });
  }

  private pastOf(
    { libraryId, readable }: Invocation,
    { file }: StoredFile,
    version: number,
  ): Promise<[since: VersionRow[], text?: string]> {
    return this.database.read(async (manager) => {
      // The way back to an earlier text starts from the latest, which may be newer by now.
      const latest = await findFile(manager, libraryId, file.path);
      if (latest?.file !== file.file) return [[]];
      const since = await findVersions(manager, file, readable, { after: version, limit: MAX_CHANGES_NAMED });
      if (!(await findVersion(manager, file, readable, version))) return [since];
      return [since, await textAt(manager, latest, version)];
    });
  }
}
