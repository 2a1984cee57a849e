import { EventEmitter } from 'node:events';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { getAuthRevision, getRegistryRevision, SluiceError } from '@sluice/contracts';

const POLL_MS = 2000;
const MAX_UNCONFIRMED_MS = 10_000;
const QUESTIONS = { auth: getAuthRevision, registry: getRegistryRevision };

type Owner = keyof typeof QUESTIONS;
const OWNERS = Object.keys(QUESTIONS) as Owner[];

/**
 * Says when cached state is out of date, by emitting the name of the service that changed. Events make that
 * quick; polling each service's revision makes it sure.
 */
@Injectable()
export class Freshness
  extends EventEmitter<Record<Owner, []>>
  implements OnApplicationBootstrap, OnApplicationShutdown
{
  private readonly revisions: Partial<Record<Owner, number>> = {};
  private readonly confirmedAt: Record<Owner, number> = { auth: -Infinity, registry: -Infinity };
  private polling: NodeJS.Timeout | undefined;

  constructor(private readonly bus: Bus) {
    super();
  }

  async onApplicationBootstrap(): Promise<void> {
    this.polling = setInterval(() => void this.poll(), POLL_MS);
    await this.poll();
  }

  onApplicationShutdown(): void {
    clearInterval(this.polling);
  }

  observe(owner: Owner, revision: number): void {
    if (this.revisions[owner] === revision) return;
    this.revisions[owner] = revision;
    this.emit(owner);
  }

  /** Throws once a revocation could have gone unnoticed for too long. */
  assertConfirmed(): void {
    const oldest = performance.now() - MAX_UNCONFIRMED_MS;
    const silent = OWNERS.find((owner) => this.confirmedAt[owner] < oldest);
    if (!silent) return;
    throw new SluiceError(
      'service_unavailable',
      `The ${silent} service is not answering, so access cannot be confirmed. Try again shortly.`,
    );
  }

  private async poll(): Promise<void> {
    await Promise.allSettled(
      OWNERS.map(async (owner) => {
        const askedAt = performance.now();
        const known = this.revisions[owner];
        const revision = await this.bus.request(QUESTIONS[owner], null);
        // An event may have overtaken the answer. Otherwise a lower revision counts too: the database was set back.
        if (this.revisions[owner] === known || revision > this.revisions[owner]!)
          this.observe(owner, revision);
        this.confirmedAt[owner] = Math.max(this.confirmedAt[owner], askedAt);
      }),
    );
  }
}
