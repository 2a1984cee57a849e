import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Slug } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log, Settings } from '@sluice/runtime';
import { CONFIG_FILE, FileError, readSourceFolder } from '@sluice/source-format';
import { Probes } from '../sources/probes.ts';
import type { SourceRow } from '../sources/source.row.ts';
import { ABSENCE_MS, FileSync } from './file-sync.ts';
import { FolderRow } from './folder.row.ts';
import { type Folder, WriteError } from './folder.ts';
import { HandEdits } from './hand-edits.ts';
import { findHoldings, stateOf } from './survey.ts';

const UNSEEN = '';

/** Brings one folder in step with the database: it may be new, edited, removed or left over. */
@Injectable()
export class FolderSync {
  constructor(
    private readonly database: Database,
    private readonly edits: HandEdits,
    private readonly probes: Probes,
    private readonly settings: Settings,
  ) {}

  async run(folder: Folder): Promise<void> {
    const { workspace, slug, path } = folder;
    const holdings = await this.database.read((manager) => findHoldings(manager, { workspace, slug }));
    const holding = holdings.get(slug) ?? { attachments: [] };
    // Taken first, so that whatever changes from here on, Sluice's own writes too, is looked at once more.
    const seen = stateOf(folder, holding);
    if (seen === holding.seen) return;
    const { source } = holding;
    const known = await this.database.read((manager) => manager.findOneBy(FolderRow, { workspace, slug }));
    const isLeftOver = !!known?.sourceId && known.sourceId !== source?.id;
    if (isLeftOver && folder.exists()) await clearAway(folder, known);
    if (!source && !folder.exists()) {
      if (known) await this.database.write((manager) => manager.delete(FolderRow, { workspace, slug }));
      return;
    }

    const { agreed = {}, isRemoved = false } = isLeftOver ? {} : (known ?? {});
    const record: FolderRow = {
      workspace,
      slug,
      path,
      sourceId: source?.id ?? null,
      seen,
      agreed,
      isRemoved,
      faults: [],
      warnings: [],
    };
    try {
      if (!source) await this.attempt(record, () => this.adopt(folder, record));
      else if (await this.provide(folder, record, source))
        await this.syncFiles(folder, record, source, holding);
    } catch (error) {
      record.seen = UNSEEN;
      throw error;
    } finally {
      await this.save(record);
    }
    const isNews = !isDeepStrictEqual(record.faults, known?.faults ?? []);
    if (isNews)
      for (const fault of record.faults) log.warn({ folder: path, ...fault }, 'a file was not used');
  }

  /** Makes a source of a new folder, but only once all of it can be used: it must not run without its blocks. */
  private async adopt(folder: Folder, record: FolderRow): Promise<void> {
    if (!folder.has(CONFIG_FILE)) {
      return void record.warnings.push({
        file: CONFIG_FILE,
        line: null,
        cause: 'It is missing, so this folder is no source.',
      });
    }
    if (!Slug.safeParse(folder.slug).success) {
      throw new FileError(
        CONFIG_FILE,
        null,
        "The folder's name is the slug. Rename it with up to 64 lower-case letters, digits and hyphens.",
      );
    }
    const stamp = folder.stampOf(CONFIG_FILE);
    const reading = await readSourceFolder(folder.path, this.settings.limits.sourceFileBytes);
    const source = await this.edits.create(folder, reading);
    record.sourceId = source.id;
    record.agreed = { settings: { config: source.config, enabled: source.enabled }, configStamp: stamp };
    // Typed secrets leave the file at once. Its status can wait for the next look, when the test may be over.
    const mayWait = reading.warnings.length === 0 && isDeepStrictEqual(reading.config, source.config);
    await this.syncFiles(folder, record, source, { isNew: true, skipsConfig: mayWait });
  }

  /** Writes a folder that was never there, or whose source has been enabled since it was removed. */
  private async provide(folder: Folder, record: FolderRow, source: SourceRow): Promise<boolean> {
    const { settings } = record.agreed;
    if (settings && !record.isRemoved && !folder.exists()) {
      await sleep(ABSENCE_MS);
      if (!folder.exists()) {
        if (source.enabled) await this.edits.disable(source);
        // Thus a folder that is put back enables it again.
        settings.enabled = false;
        Object.assign(record, { isRemoved: true, agreed: { ...record.agreed, configStamp: undefined } });
        return false;
      }
    }
    if (!folder.exists()) {
      if (record.isRemoved && !source.enabled) return false;
      record.agreed = {};
      // First, so that the folder can never be taken for a person's.
      await this.save(Object.assign(new FolderRow(), record, { isRemoved: false, seen: UNSEEN }));
      await folder.create();
    }
    record.isRemoved = false;
    return true;
  }

  private async syncFiles(
    folder: Folder,
    record: FolderRow,
    source: SourceRow,
    {
      isNew,
      isSignedIn = false,
      skipsConfig,
    }: { isNew?: boolean; isSignedIn?: boolean; skipsConfig?: boolean },
  ): Promise<void> {
    const files = new FileSync(
      this.database,
      this.edits,
      folder,
      record,
      source,
      this.settings.limits.sourceFileBytes,
    );
    // The rules go first: an edit may add a block along with what it blocks.
    if (folder.has(CONFIG_FILE) || !record.agreed.settings) {
      await this.attempt(record, () => files.rules());
      await this.attempt(record, () => files.guide());
    }
    if (!skipsConfig) await this.attempt(record, () => files.config(isSignedIn));
    if (folder.has(CONFIG_FILE)) await this.attempt(record, () => files.icon(), record.warnings);
    if (files.source.enabled && (isNew || files.source !== source))
      this.probes.probeBehind(files.source, source.addedBy);
  }

  private async attempt(
    record: FolderRow,
    step: () => Promise<void>,
    notes: FolderRow['faults'] = record.faults,
  ): Promise<void> {
    try {
      await step();
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      if (error instanceof WriteError) record.seen = UNSEEN;
      notes.push(error.note);
    }
  }

  private async save(record: FolderRow): Promise<void> {
    await this.database.write((manager) => manager.save(FolderRow, record));
  }
}

/** An agent can propose without end, so the folder of a source that nobody trusted is not kept. */
async function clearAway(folder: Folder, { agreed, faults }: FolderRow): Promise<void> {
  await (agreed.isProposal && faults.length === 0 ? folder.delete() : folder.setAside());
}
