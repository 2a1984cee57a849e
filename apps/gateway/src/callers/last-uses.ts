import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { type Caller, noteUses } from '@sluice/contracts';
import { log } from '@sluice/runtime';

const SEND_EVERY_MS = 1000;
const PRECISION_MS = 60_000;
const MAX_PER_MESSAGE = 1000;

/** Tells auth which agents are in use: in the background, and once a minute for each credential. */
@Injectable()
export class LastUses implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly seenThisMinute = new Set<string>();
  private readonly unsent: { credentialId: string; agentId: string }[] = [];
  private timers: NodeJS.Timeout[] = [];

  constructor(private readonly bus: Bus) {}

  onApplicationBootstrap(): void {
    this.timers = [
      setInterval(() => this.send(), SEND_EVERY_MS),
      setInterval(() => this.seenThisMinute.clear(), PRECISION_MS),
    ];
  }

  onApplicationShutdown(): void {
    this.timers.forEach(clearInterval);
  }

  note({ agent, credentialId }: Caller): void {
    if (!agent || this.seenThisMinute.has(credentialId)) return;
    this.seenThisMinute.add(credentialId);
    this.unsent.push({ credentialId, agentId: agent.id });
  }

  private send(): void {
    while (this.unsent.length > 0) {
      const uses = this.unsent.splice(0, MAX_PER_MESSAGE);
      const credentialIds = uses.map(({ credentialId }) => credentialId);
      this.bus
        .request(noteUses, { credentialIds, agentIds: uses.map(({ agentId }) => agentId) })
        .catch((error: unknown) => {
          log.warn({ err: error }, 'the last use of some agents was not saved');
          for (const id of credentialIds) this.seenThisMinute.delete(id);
        });
    }
  }
}
