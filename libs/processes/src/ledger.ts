import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { type ProcessName, processNameOf, processTable } from '@sluice/runtime';

export const HEARTBEAT_MS = 5000;

export interface LedgerPage {
  scope: string;
  owner: ProcessName;
  leaders: ProcessName[];
}

/** A file that lists the groups that this process leads. Its time of change says when the owner last lived. */
export class Ledger {
  private readonly file: string;
  private readonly page: LedgerPage = {
    scope: processTable.scope(),
    owner: processNameOf(process.pid),
    leaders: [],
  };
  private heartbeat?: NodeJS.Timeout;

  constructor(private readonly folder: string) {
    this.file = join(folder, `${randomUUID()}.groups.json`);
  }

  add(pid: number): void {
    this.page.leaders.push(processNameOf(pid));
    this.heartbeat ??= setInterval(() => this.touch(), HEARTBEAT_MS).unref();
    this.save();
  }

  remove(pid: number): void {
    this.page.leaders = this.page.leaders.filter((leader) => leader.pid !== pid);
    if (this.page.leaders.length > 0) return this.save();
    clearInterval(this.heartbeat);
    this.heartbeat = undefined;
    rmSync(this.file, { force: true });
  }

  // Synchronous, so that no kill falls between a start and its record.
  private save(): void {
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${this.file}.new`, JSON.stringify(this.page), { mode: 0o600 });
    renameSync(`${this.file}.new`, this.file);
  }

  private touch(): void {
    const now = new Date();
    // A missed beat only makes the next start more cautious.
    utimes(this.file, now, now).catch(() => {});
  }
}
