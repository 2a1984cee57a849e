import { Injectable } from '@nestjs/common';
import {
  describeNote,
  type FolderProblem,
  type FolderState,
  type Page,
  pageOf,
  type PageRequest,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log, Settings } from '@sluice/runtime';
import { FolderSync } from './folder-sync.ts';
import { FolderRow } from './folder.row.ts';
import { Folder } from './folder.ts';
import { Keepership } from './keepership.ts';

interface Turn {
  done: Promise<void>;
  hasBegun: boolean;
}

/** The source folders, as the rest of the registry knows them. */
@Injectable()
export class Folders {
  /** By folder: the last turn that was asked for. */
  private readonly turns = new Map<string, Turn>();

  constructor(
    private readonly database: Database,
    private readonly sync: FolderSync,
    private readonly keepership: Keepership,
    private readonly settings: Settings,
  ) {}

  /**
   * Takes in any unseen edit, and writes what the folder lacks. It never rejects. Any instance but the keeper
   * does nothing, and the keeper later joins its change with the edit.
   */
  settle(workspace: string, slug: string): Promise<void> {
    if (!this.keepership.isOurs) return Promise.resolve();
    const folder = new Folder(this.settings.home, workspace, slug);
    const last = this.turns.get(folder.path);
    if (last && !last.hasBegun) return last.done;
    const run = async (): Promise<void> => {
      await last?.done;
      turn.hasBegun = true;
      await this.sync
        .run(folder)
        .catch((error: Error) =>
          log.warn({ folder: folder.path, cause: error.message }, 'a source folder is not in step'),
        );
      if (this.turns.get(folder.path) === turn) this.turns.delete(folder.path);
    };
    const turn: Turn = { done: run(), hasBegun: false };
    this.turns.set(folder.path, turn);
    return turn.done;
  }

  async idle(): Promise<void> {
    await Promise.all(Array.from(this.turns.values(), ({ done }) => done));
  }

  async stateOf(workspace: string, slug: string): Promise<FolderState | null> {
    const record = await this.database.read((manager) => manager.findOneBy(FolderRow, { workspace, slug }));
    return record && viewOf(record);
  }

  /** Why the folder of this name, which has no source, gave none. */
  async obstacleAt(workspace: string, slug: string): Promise<string | undefined> {
    const record = await this.database.read((manager) => manager.findOneBy(FolderRow, { workspace, slug }));
    const fault = record?.sourceId === null ? record.faults[0] : undefined;
    return fault && `The folder ${record!.path} cannot be used. ${describeNote(fault)}`;
  }

  async problems(workspace: string, page: PageRequest): Promise<Page<FolderProblem>> {
    const records = await this.database.read((manager) => manager.findBy(FolderRow, { workspace }));
    const troubled = records.filter(({ faults, warnings }) => faults.length + warnings.length > 0);
    return pageOf(
      troubled.map((record) => ({ slug: record.slug, ...viewOf(record) })),
      ({ slug }) => slug,
      page,
    );
  }
}

function viewOf({ path, isRemoved, faults, warnings }: FolderRow): FolderState {
  return { path, isRemoved, faults, warnings };
}
