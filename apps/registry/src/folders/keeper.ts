import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setImmediate as yieldTurn, setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@sluice/database';
import { log, Settings, workspacesFolder } from '@sluice/runtime';
import { IconDownloads } from '../attachments/icon-downloads.ts';
import { WorkspaceRow } from '../workspaces/workspace.row.ts';
import { FolderRow } from './folder.row.ts';
import { Folder, sourcesFolder } from './folder.ts';
import { Folders } from './folders.ts';
import { Keepership } from './keepership.ts';
import { differOnDisk, findHoldings, foldersIn, stateOf } from './survey.ts';
import { Watchers } from './watchers.ts';

/** Time for a save, or a copy of a folder, to finish. */
const SETTLE_MS = 200;
/** For file systems that report no changes, and for what failed. */
const ROUND_MS = 10_000;
const UNWATCHED_ROUND_MS = 1000;
const STANDBY_ROUND_MS = 1000;
const LONGEST_START_MS = 1000;
const HEAD_START_MS = 50;
const FOLDERS_PER_TURN = 20;

/** Which of the folders that are out of step are dealt with. */
type Scope = 'all' | 'edited';

/** Finds the folders that are out of step: at the start, after any change on disk or in the database, and now and then. */
@Injectable()
export class Keeper implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly watchers = new Watchers(() => this.lookSoon());
  private timer?: NodeJS.Timeout;
  private dueAt = Infinity;
  private looking: Promise<unknown> = Promise.resolve();
  private isRunning = false;

  constructor(
    private readonly database: Database,
    private readonly folders: Folders,
    private readonly icons: IconDownloads,
    private readonly keepership: Keepership,
    private readonly settings: Settings,
  ) {}

  async onApplicationBootstrap(): Promise<void> {
    if (!this.settings.keepsFolders) return;
    await this.takeOver();
    this.isRunning = true;
    // What was edited during a stop takes effect before the first call.
    await Promise.race([this.catchUp('edited'), sleep(LONGEST_START_MS, undefined, { ref: false })]);
    this.lookSoon();
  }

  async onModuleDestroy(): Promise<void> {
    this.isRunning = false;
    clearTimeout(this.timer);
    await this.looking;
    this.watchers.keepOnly([]);
    await this.folders.idle();
  }

  async catchUp(scope: Scope = 'all'): Promise<void> {
    if (this.isRunning) await this.look(scope);
    await this.folders.idle();
  }

  lookSoon(delayMs: number = SETTLE_MS): void {
    const dueAt = performance.now() + delayMs;
    if (!this.isRunning || dueAt >= this.dueAt) return;
    clearTimeout(this.timer);
    this.dueAt = dueAt;
    this.timer = setTimeout(() => void this.look('all'), delayMs).unref();
  }

  private look(scope: Scope): Promise<unknown> {
    this.dueAt = Infinity;
    this.lookSoon(ROUND_MS);
    return (this.looking = this.looking
      .then(() => this.lookAtAll(scope))
      .catch((error: Error) => log.warn({ cause: error.message }, 'the source folders were not read')));
  }

  /** Whether this replica is, or has now become, the one that keeps the folders. */
  private async takeOver(): Promise<boolean> {
    if (this.keepership.isOurs) return true;
    if (!this.keepership.claim()) return false;
    // A home that is new to this database gets its folders, rather than having every source disabled.
    if (!existsSync(workspacesFolder(this.settings.home)))
      await this.database.write((manager) => manager.deleteAll(FolderRow));
    return true;
  }

  private async lookAtAll(scope: Scope): Promise<void> {
    if (!(await this.takeOver())) return this.lookSoon(STANDBY_ROUND_MS);
    const { home } = this.settings;
    const workspaces = await this.database.read((manager) => manager.find(WorkspaceRow));
    const watched = [workspacesFolder(home)];
    const present = new Map<string, string[]>();
    for (const { slug } of workspaces) {
      const path = sourcesFolder(home, slug);
      mkdirSync(path, { recursive: true, mode: 0o700 });
      present.set(slug, foldersIn(path));
      watched.push(
        dirname(path),
        path,
        ...present.get(slug)!.map((name) => new Folder(home, slug, name).path),
      );
    }
    const watchedBefore = this.watchers.size;
    if (!this.watchers.keepOnly(watched)) this.lookSoon(UNWATCHED_ROUND_MS);
    // Something may have been made between the listing and the watch.
    if (this.watchers.size > watchedBefore) this.lookSoon();
    for (const [workspace, names] of present) await this.lookAt(workspace, names, scope);
  }

  private async lookAt(workspace: string, names: string[], scope: Scope): Promise<void> {
    const holdings = await this.database.read((manager) => findHoldings(manager, { workspace }));
    for (const [index, slug] of [...new Set([...names, ...holdings.keys()])].entries()) {
      if (index % FOLDERS_PER_TURN === 0) await yieldTurn();
      if (!this.isRunning) return;
      const holding = holdings.get(slug) ?? { attachments: [] };
      const state = stateOf(new Folder(this.settings.home, workspace, slug), holding);
      const considerIcon = (): void => holding.source && this.icons.consider(holding.source, state);
      if (state === holding.seen) considerIcon();
      // All at once, hundreds of folders would keep every call waiting. One that waits does not hold up the rest.
      else if (scope === 'all' || differOnDisk(state, holding.seen))
        await Promise.race([this.folders.settle(workspace, slug).then(considerIcon), sleep(HEAD_START_MS)]);
    }
  }
}
