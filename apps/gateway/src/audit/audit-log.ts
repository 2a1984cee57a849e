import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { appendAudit, type AuditEntry } from '@sluice/contracts';
import { InFlight } from '@sluice/runtime';

const MAX_BATCH = 1000;

interface Batch {
  entries: AuditEntry[];
  /** Resolves with the first entry's `seq`. */
  committed: Promise<number>;
}

/** Commits entries in batches: those that arrive together share a transaction. */
@Injectable()
export class AuditLog {
  private readonly gathering = new InFlight<string, Batch>();
  private uncommitted = 0;

  constructor(private readonly bus: Bus) {}

  get isCommitting(): boolean {
    return this.uncommitted > 0;
  }

  /** Resolves with the entry's `seq` once it is committed. */
  async append(workspace: string, entry: AuditEntry): Promise<number> {
    let batch = this.gathering.get(workspace);
    if (!batch || batch.entries.length === MAX_BATCH) batch = this.open(workspace);
    const offset = batch.entries.push(entry) - 1;
    this.uncommitted++;
    try {
      return (await batch.committed) + offset;
    } finally {
      this.uncommitted--;
    }
  }

  private open(workspace: string): Batch {
    const entries: AuditEntry[] = [];
    const committed = new Promise<number>((resolve) => {
      const commit = (): void => {
        if (this.gathering.get(workspace) === batch) this.gathering.take(workspace);
        resolve(this.bus.request(appendAudit, { workspace, entries }));
      };
      // Under load a second turn halves the commits. A lone call does not wait for it.
      setImmediate(() => (entries.length > 1 ? setImmediate(commit) : commit()));
    });
    const batch = { entries, committed };
    this.gathering.set(workspace, batch);
    return batch;
  }
}
