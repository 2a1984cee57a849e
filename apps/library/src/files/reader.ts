import { Injectable } from '@nestjs/common';
import type {
  exportFiles,
  FileContent,
  fileHistory,
  HistoryEntry,
  InputOf,
  listTree,
  OutputOf,
  Page,
  readFile,
  TreeEntry,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Jobs } from '../jobs/jobs.ts';
import { cursorAt, numberIn, pathIn } from './cursors.ts';
import { findFile, textOf, viewOf } from './file.store.ts';
import { assertPresent, noSuchFile } from './missing.ts';
import { after, nextBatch, walk } from './tree.ts';
import { findVersion, findVersions, noSuchVersion, textAt } from './version.store.ts';

@Injectable()
export class Reader {
  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
  ) {}

  async read({ libraryId, readable, input }: InputOf<typeof readFile>): Promise<FileContent> {
    const { path, version, section, outline } = input;
    const [row, content] = await this.database.read(async (manager) => {
      const file = await findFile(manager, libraryId, path);
      if (!file || version === undefined) {
        assertPresent(file, path);
        return [file, await textOf(manager, file)] as const;
      }
      const earlier = await findVersion(manager, file, readable, version);
      if (!earlier) throw noSuchVersion(file, version);
      return [earlier, await textAt(manager, file, version)] as const;
    });
    if (section === undefined && !outline) return { ...viewOf(row), content };
    return { ...viewOf(row), ...(await this.jobs.run('readPart', content, { section, outline })) };
  }

  async history({ libraryId, readable, input }: InputOf<typeof fileHistory>): Promise<Page<HistoryEntry>> {
    const { path, cursor, limit } = input;
    const rows = await this.database.read(async (manager) => {
      const file = await findFile(manager, libraryId, path);
      if (!file) throw noSuchFile(path);
      return findVersions(manager, file, readable, { before: numberIn(cursor), limit: limit + 1 });
    });
    const items = rows.slice(0, limit).map((row) => ({ ...viewOf(row), section: row.section }));
    return { items, nextCursor: rows.length > limit ? String(items.at(-1)!.version) : undefined };
  }

  async tree({ libraryId, readable, input }: InputOf<typeof listTree>): Promise<Page<TreeEntry>> {
    const { path, depth, deleted, cursor, limit } = input;
    const steps = await this.database.read((manager) =>
      walk(manager, { libraryId, readable, path, depth, deleted, from: pathIn(cursor) }, limit + 1),
    );
    const items = steps
      .slice(0, limit)
      .map((step): TreeEntry =>
        step.file ? { type: 'file', ...viewOf(step.file) } : { type: 'folder', path: step.path },
      );
    return { items, nextCursor: steps.length > limit ? cursorAt(after(items.at(-1)!.path)) : undefined };
  }

  export({ libraryId, readable, input }: InputOf<typeof exportFiles>): Promise<OutputOf<typeof exportFiles>> {
    const place = { libraryId, readable, path: input.path };
    return this.database.read(async (manager) => {
      const items = [];
      for (const file of await nextBatch(manager, { ...place, from: pathIn(input.cursor) }, input.limit))
        items.push({ ...viewOf(file), content: await textOf(manager, file) });
      const from = items.length > 0 && after(items.at(-1)!.path);
      const hasMore = from && (await walk(manager, { ...place, from }, 1)).length > 0;
      return { items, nextCursor: hasMore ? cursorAt(from) : undefined };
    });
  }
}
