import { setTimeout as sleep } from 'node:timers/promises';
import type { CancelSignal } from './cancellation.ts';
import { log } from './log.ts';

const POLL_MS = 20;
const HURRIED_MS = 500;
/** How long what was cut off gets to answer and be recorded. */
const CUT_OFF_GRACE_MS = 3000;

/** One part's share in stopping. */
export interface Draining {
  /** Stops taking new work. */
  begin?(): void | Promise<void>;
  isBusy?(): boolean;
  /** The time is up: ends what is still under way. */
  cutOff?(): void;
}

/** Lets a service that is asked to stop finish its work first, within a bound. */
export class Drain {
  hasBegun = false;
  isCutOff = false;
  private readonly parts: Draining[] = [];
  private beginning = 0;

  add(part: Draining): void {
    this.parts.push(part);
  }

  /** Once `hurry` aborts, the work gets only another moment. */
  async run(boundMs: number, hurry?: CancelSignal): Promise<void> {
    this.hasBegun = true;
    for (const part of this.parts) void this.begin(part);
    if (await this.isIdleWithin(boundMs, hurry)) return;
    log.warn('work that is still under way is cut off');
    this.isCutOff = true;
    for (const part of this.parts) part.cutOff?.();
    await this.isIdleWithin(CUT_OFF_GRACE_MS);
  }

  private async begin(part: Draining): Promise<void> {
    this.beginning++;
    try {
      await part.begin?.();
    } catch (error) {
      log.warn({ err: error }, 'a part did not stop in good order');
    }
    this.beginning--;
  }

  private async isIdleWithin(ms: number, hurry?: CancelSignal): Promise<boolean> {
    for (let deadline = performance.now() + ms; ;) {
      await sleep(0);
      if (this.beginning === 0 && !this.parts.some((part) => part.isBusy?.())) return true;
      if (hurry?.aborted) deadline = Math.min(deadline, performance.now() + HURRIED_MS);
      if (performance.now() > deadline) return false;
      await sleep(POLL_MS);
    }
  }
}
