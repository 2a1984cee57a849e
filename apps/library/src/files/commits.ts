import { setImmediate as yieldTurn } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { assertFileFits, type Caller, type FileChange } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Settings } from '@sluice/runtime';
import type { EntityManager } from 'typeorm';
import { Jobs } from '../jobs/jobs.ts';
import { addToIndex, removeFromIndex } from '../search/search-index.ts';
import type { Indexing } from '../search/terms.ts';
import { type FileRow, findFile, isDeleted, type StoredFile } from './file.store.ts';
import { type Undo, undoOf } from './undo.ts';

/** Bounds the steps from a stored text back to any version. */
const WHOLE_TEXT_EVERY = 100;
const FILES_PER_TURN = 20;

interface Author {
  caller: Caller;
  libraryId: string;
}

/** A file's next version. */
export interface Draft {
  /** What it follows, as that was read. */
  base: StoredFile | undefined;
  path: string;
  text: string;
  change: FileChange;
  section?: string;
}

interface Prepared extends Draft, Indexing {
  bytes: number;
}

/** The one way to a new version. */
@Injectable()
export class Commits {
  private readonly queues = new Map<string, Promise<unknown>>();

  constructor(
    private readonly database: Database,
    private readonly jobs: Jobs,
    private readonly settings: Settings,
  ) {}

  /**
   * Saves all of `plan`'s drafts or none. They are made outside the transaction, so that a large file holds up no
   * other, and made again if any of their files has changed meanwhile, on whichever replica.
   */
  commit(author: Author, path: string, plan: () => Promise<Draft[]>): Promise<FileRow[]> {
    return this.inTurn(author.libraryId + path, async () => {
      for (;;) {
        const drafts: Prepared[] = [];
        for (const draft of await plan()) drafts.push(await this.prepare(author, draft));
        if (drafts.length === 0) return [];
        const saved = await this.database.write((manager) => saveAll(manager, author, drafts));
        if (saved) return saved;
        await yieldTurn();
      }
    });
  }

  private async prepare({ libraryId }: Author, draft: Draft): Promise<Prepared> {
    const { base, path, text, change } = draft;
    const bytes = Buffer.byteLength(text);
    if (text !== base?.text) assertFileFits(path, bytes, this.settings.limits);
    if (change === 'delete') return { ...draft, bytes, rows: [], counts: null };
    const earlier = base?.counts ? { counts: base.counts, undo: undoOf(base.text, text) } : undefined;
    return { ...draft, bytes, ...(await this.jobs.run('indexingOf', text, libraryId, path, earlier)) };
  }

  /** Only saves work: writers to one file would otherwise make their drafts over and over. */
  private inTurn<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = (this.queues.get(key) ?? Promise.resolve()).then(task);
    const last: Promise<unknown> = result
      .catch(() => {})
      .then(() => this.queues.get(key) === last && this.queues.delete(key));
    this.queues.set(key, last);
    return result;
  }
}

async function saveAll(
  manager: EntityManager,
  author: Author,
  drafts: Prepared[],
): Promise<FileRow[] | undefined> {
  for (const { base, path } of drafts) {
    const from = base?.file.path ?? path;
    const present = await findFile(manager, author.libraryId, from);
    if (present?.id !== base?.file.id || present?.time !== base?.file.time) return undefined;
    const rival = from === path ? undefined : await findFile(manager, author.libraryId, path);
    if (rival && !isDeleted(rival)) return undefined;
  }
  const saved: FileRow[] = [];
  for (const draft of drafts) {
    if (saved.push(await save(manager, author, draft)) % FILES_PER_TURN === 0) await yieldTurn();
  }
  return saved;
}

async function save(
  manager: EntityManager,
  { caller, libraryId }: Author,
  draft: Prepared,
): Promise<FileRow> {
  const { base, path, text, change, bytes, section = null } = draft;
  // A number is never used twice at one path, or a stale ifVersion could fit another file that came there.
  const [last] = await manager.sql<[{ id: number | null; version: number | null }]>`
    SELECT (SELECT MAX(id) FROM library_versions) AS id,
      (SELECT MAX(version) FROM library_versions WHERE library = ${libraryId} AND path = ${path}) AS version`;
  const id = (last.id ?? 0) + 1;
  const file = base?.file.file ?? id;
  const version = Math.max(last.version ?? 0, base?.file.version ?? 0) + 1;
  const [agent, owner, time] = [caller.agent?.name ?? null, caller.person.name, new Date().toISOString()];
  const undo = base && undoFor(base.text, text, version);
  await manager.sql`
    INSERT INTO library_versions
      (id, file, library, path, version, change, section, bytes, agent, owner, time, kept_start, kept_end, replaced)
    VALUES (${id}, ${file}, ${libraryId}, ${path}, ${version}, ${change}, ${section}, ${bytes}, ${agent}, ${owner},
      ${time}, ${undo?.keptStart ?? null}, ${undo?.keptEnd ?? null}, ${undo?.replaced ?? null})`;
  await manager.sql`
    INSERT INTO library_files (id, library, path, deleted, latest)
    VALUES (${file}, ${libraryId}, ${path}, ${Number(change === 'delete')}, ${id})
    ON CONFLICT (id) DO UPDATE SET path = excluded.path, deleted = excluded.deleted, latest = excluded.latest`;
  if (text !== base?.text) {
    await manager.sql`
      INSERT INTO library_texts (file, counts, text) VALUES (${file}, ${draft.counts}, ${text})
      ON CONFLICT (file) DO UPDATE SET counts = excluded.counts, text = excluded.text`;
  }
  if (base) await removeFromIndex(manager, base.file.id);
  await addToIndex(manager, id, draft.rows);
  return { id, file, path, version, change, section, bytes, agent, owner, time };
}

function undoFor(before: string, after: string, version: number): Undo | undefined {
  if (version % WHOLE_TEXT_EVERY === 0) return { keptStart: 0, keptEnd: 0, replaced: before };
  return before === after ? undefined : undoOf(before, after);
}
