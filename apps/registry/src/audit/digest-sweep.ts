import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '@sluice/database';
import { log } from '@sluice/runtime';
import { AuditHeadRow } from './audit.row.ts';
import { Digests } from './digests.ts';
import { stretchOf } from './stretches.ts';

const PAUSE_MS = 2000;
const MAX_SWEEP_MS = 1000;
// While calls keep the process busier than this, digests wait.
const MAX_UTILIZATION = 0.7;
// No stretch lies in this period, so a walk reports just those that lack a digest.
const NEVER = '1970-01-01T00:00:00Z';

/** Digests each stretch soon after it is whole, in time that calls do not need. */
@Injectable()
export class DigestSweep implements OnApplicationBootstrap, OnModuleDestroy {
  /** By workspace, the last record of the last stretch that is known to have a digest. */
  private readonly reached = new Map<string, number>();
  private pause: NodeJS.Timeout | undefined;
  private sweeping: Promise<void> | undefined;
  private stopped = false;

  constructor(
    private readonly database: Database,
    private readonly digests: Digests,
  ) {}

  onApplicationBootstrap(): void {
    this.sweepAfterPause();
  }

  async onModuleDestroy(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.pause);
    await this.sweeping;
  }

  private sweepAfterPause(): void {
    if (this.stopped) return;
    const before = performance.eventLoopUtilization();
    this.pause = setTimeout(() => {
      if (performance.eventLoopUtilization(before).utilization > MAX_UTILIZATION)
        return this.sweepAfterPause();
      this.sweeping = this.sweep()
        .catch((error: unknown) => log.warn({ err: error }, 'the audit log cannot be digested'))
        .finally(() => this.sweepAfterPause());
    }, PAUSE_MS);
  }

  private async sweep(): Promise<void> {
    const stopAt = performance.now() + MAX_SWEEP_MS;
    for (const { workspace, seq } of await this.database.read((manager) => manager.find(AuditHeadRow))) {
      const after = this.reached.get(workspace) ?? 0;
      if (stretchOf(Number(seq) + 1) === stretchOf(after + 1)) continue;
      for await (const stretch of this.digests.walk(workspace, { order: 'oldest', after, until: NEVER })) {
        if (this.stopped || performance.now() > stopAt) return;
        if (stretch.isWhole && stretch.inPeriod) await this.digests.make(workspace, stretch);
        this.reached.set(workspace, stretch.isLast && !stretch.isWhole ? stretch.low - 1 : stretch.high);
      }
    }
  }
}
