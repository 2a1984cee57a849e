import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  type Changed,
  type deleteFile,
  faultOfPath,
  type InputOf,
  isMarkdownName,
  isWithin,
  joinPaths,
  type LibraryInvocation,
  type moveFile,
  type restoreFile,
  SluiceError,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { EntityManager } from 'typeorm';
import { Bases } from './bases.ts';
import { Commits, type Draft } from './commits.ts';
import {
  type FileRow,
  findFile,
  findFiles,
  isDeleted,
  loadFile,
  provenanceOf,
  rangeOf,
  type StoredFile,
} from './file.store.ts';
import { assertPresent, noSuchFile } from './missing.ts';
import { after, nextBatch } from './tree.ts';
import { findVersion, noSuchVersion, textAt } from './version.store.ts';

type Invocation = LibraryInvocation<{ path: string; ifVersion?: number }>;
/** Makes a file's draft, or passes the file over. */
type Plan = (manager: EntityManager, base: StoredFile) => Promise<Draft | undefined>;

/** Moves, deletes and restores a file, or each file in a folder. */
@Injectable()
export class Organizer {
  constructor(
    private readonly database: Database,
    private readonly bases: Bases,
    private readonly commits: Commits,
  ) {}

  async move(invocation: InputOf<typeof moveFile>): Promise<Changed> {
    const { libraryId, input } = invocation;
    const targetOf = async (manager: EntityManager, file: FileRow): Promise<string> => {
      const path = joinPaths(input.to, file.path.slice(input.path.length));
      const fault = isWithin(path, input.path) ? 'It would stay in the folder that moves' : faultOfPath(path);
      if (fault) throw new SluiceError('invalid_input', `to: ${file.path} cannot go there. ${fault}.`);
      const rival = await findFile(manager, libraryId, path);
      if (!rival || isDeleted(rival)) return path;
      throw new SluiceError('file_exists', `${path} exists already. Move or delete that first.`);
    };
    // A folder moves in several transactions, so whatever would stop it halfway is looked for first.
    for (let from = '/'; !isMarkdownName(input.path); await yieldTurn()) {
      const last = await this.database.read(async (manager) => {
        const files = await nextBatch(manager, { libraryId, readable: ['/'], path: input.path, from });
        for (const file of files) await targetOf(manager, file);
        return files.at(-1);
      });
      if (!last) break;
      from = after(last.path);
    }
    const changed = await this.change(invocation, false, async (manager, base) => {
      assertPresent(base.file, input.path);
      return { base, path: await targetOf(manager, base.file), text: base.text, change: 'move' };
    });
    return { ...changed, path: input.to };
  }

  delete(invocation: InputOf<typeof deleteFile>): Promise<Changed> {
    return this.change(invocation, false, async (_manager, base) => {
      assertPresent(base.file, invocation.input.path);
      return { base, path: base.file.path, text: base.text, change: 'delete' };
    });
  }

  restore(invocation: InputOf<typeof restoreFile>): Promise<Changed> {
    const { path, version } = invocation.input;
    return this.change(invocation, true, async (manager, base) => {
      const draft: Draft = { base, path: base.file.path, text: base.text, change: 'restore' };
      if (version === undefined) {
        if (isDeleted(base.file)) return draft;
        if (!isMarkdownName(path)) return undefined;
        const trashed = await findFiles(
          manager,
          invocation.libraryId,
          { ...rangeOf(path), deleted: true },
          1,
        );
        throw new SluiceError(
          'file_exists',
          trashed.length > 0
            ? `Another file has been moved to ${path}. Move that away first, to restore the one in the trash.`
            : `A file is at ${path}. To go back to an earlier text, give its version.`,
        );
      }
      if (!(await findVersion(manager, base.file, invocation.readable, version)))
        throw noSuchVersion(base.file, version);
      // The way back starts from the latest text. If that is newer than the base, the draft is made again anyway.
      const latest = await findFile(manager, invocation.libraryId, path);
      return latest?.id === base.file.id ? { ...draft, text: await textAt(manager, latest, version) } : draft;
    });
  }

  private async change(invocation: Invocation, deleted: boolean, plan: Plan): Promise<Changed> {
    const { path } = invocation.input;
    if (!isMarkdownName(path)) return this.changeFolder(invocation, deleted, plan);
    const [saved] = await this.commits.commit(invocation, path, async () => {
      const base = await this.bases.find(invocation);
      if (!base) throw noSuchFile(path);
      return [(await this.database.read((manager) => plan(manager, base)))!];
    });
    return { path, files: 1, version: saved!.version, provenance: provenanceOf(saved!) };
  }

  private async changeFolder(invocation: Invocation, deleted: boolean, plan: Plan): Promise<Changed> {
    const { libraryId, input } = invocation;
    let changed: Changed | undefined;
    for (let from = '/'; ; await yieldTurn()) {
      let batch: FileRow[] = [];
      const saved = await this.commits.commit(invocation, input.path, () =>
        this.database.read(async (manager) => {
          batch = await nextBatch(manager, { libraryId, readable: ['/'], path: input.path, from, deleted });
          const drafts = [];
          for (const { path } of batch)
            drafts.push(await plan(manager, (await loadFile(manager, libraryId, path))!));
          return drafts.filter((draft) => !!draft);
        }),
      );
      if (batch.length === 0) break;
      from = after(batch.at(-1)!.path);
      const files = (changed?.files ?? 0) + saved.length;
      if (saved[0]) changed = { path: input.path, files, provenance: provenanceOf(saved[0]) };
    }
    if (changed) return changed;
    throw new SluiceError(
      'path_not_found',
      `There are no files ${deleted ? 'to restore ' : ''}under ${input.path}.`,
    );
  }
}
