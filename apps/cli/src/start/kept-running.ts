import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { type CancelSignal, log } from '@sluice/runtime';

const FIRST_PAUSE_MS = 100;
const MAX_PAUSE_MS = 10_000;
const MAX_GOODBYE_MS = 10_000;

/** A process that is launched again whenever it ends, until `release`. */
export class KeptRunning {
  child: ChildProcess | undefined;
  private released = false;
  private pauseMs = FIRST_PAUSE_MS;

  constructor(
    private readonly name: string,
    private readonly launch: () => Promise<ChildProcess>,
    private readonly onRestart: () => void = () => {},
  ) {}

  async start(): Promise<void> {
    this.child = await this.launch();
    const startedAt = Date.now();
    this.child.once('exit', (code, signal) => {
      if (Date.now() - startedAt > MAX_PAUSE_MS) this.pauseMs = FIRST_PAUSE_MS;
      this.restartLater(`it ended with ${signal ?? `code ${code}`}`);
    });
  }

  /** Ends the restarts, and waits while the process finishes its work, which it bounds by itself. */
  async drain(hurry?: CancelSignal): Promise<void> {
    this.released = true;
    const { child } = this;
    if (!child?.connected || hurry?.aborted) return;
    await new Promise<void>((resolve) => {
      child.once('exit', () => resolve());
      hurry?.addEventListener('abort', resolve);
      child.kill('SIGTERM');
    });
  }

  /** Ends the restarts. A process with a message channel takes its closing as the request to stop. */
  async release(): Promise<void> {
    this.released = true;
    if (!this.child?.connected) return;
    const exited = once(this.child, 'exit', { signal: AbortSignal.timeout(MAX_GOODBYE_MS) });
    this.child.disconnect();
    await exited.catch(() => log.warn(`${this.name} did not stop in time`));
  }

  private restartLater(cause: string): void {
    if (this.released) return;
    log.error(`restarting ${this.name}: ${cause}`);
    setTimeout(() => {
      if (!this.released)
        this.start().then(this.onRestart, (error: Error) => this.restartLater(error.message));
    }, this.pauseMs);
    this.pauseMs = Math.min(this.pauseMs * 2, MAX_PAUSE_MS);
  }
}
