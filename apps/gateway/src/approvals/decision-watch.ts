import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import { type Caller, getApproval, type OutputOf, SluiceError } from '@sluice/contracts';
import { type CancelSignal, Drain } from '@sluice/runtime';

const POLL_MS = 2000;

export type StoredApproval = OutputOf<typeof getApproval>;

/** Waits for decisions. An event makes that quick; polling makes it sure. */
@Injectable()
export class DecisionWatch {
  private readonly watchers = new Set<{ id: string; wake: () => void }>();

  constructor(
    private readonly bus: Bus,
    private readonly drain: Drain,
  ) {
    drain.add({ begin: () => this.watchers.forEach(({ wake }) => wake()) });
  }

  wake(ids: string[]): void {
    for (const watcher of this.watchers) if (ids.includes(watcher.id)) watcher.wake();
  }

  /** The approval once it is decided, or as it stands when the time is up or the gateway stops. */
  async outcomeOf(
    caller: Caller,
    id: string,
    timeoutMs: number,
    signal?: CancelSignal,
  ): Promise<StoredApproval> {
    const deadline = performance.now() + timeoutMs;
    const watcher = { id, wake: (): void => {} };
    const wake = (): void => watcher.wake();
    this.watchers.add(watcher);
    signal?.addEventListener('abort', wake);
    try {
      for (;;) {
        // Set before the question, so that a decision made meanwhile is not slept through.
        const woken = new Promise<void>((resolve) => (watcher.wake = resolve));
        const approval = await this.bus.request(getApproval, { caller, id });
        if (signal?.aborted)
          throw new SluiceError('cancelled', 'The wait was cancelled. The approval stands.');
        // A person may look at their agents' approvals, but run only their own.
        if (approval.agentId !== (caller.agent ?? caller.person).id) {
          throw new SluiceError(
            'approval_not_found',
            `${id} is for a call by ${approval.agent}, not by you.`,
          );
        }
        const remainingMs = deadline - performance.now();
        if (approval.status !== 'pending' || remainingMs <= 0 || this.drain.hasBegun) return approval;
        const timer = setTimeout(wake, Math.min(remainingMs, POLL_MS)).unref();
        await woken;
        clearTimeout(timer);
      }
    } finally {
      this.watchers.delete(watcher);
      signal?.removeEventListener('abort', wake);
    }
  }
}
