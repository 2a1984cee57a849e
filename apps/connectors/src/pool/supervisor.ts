import { setTimeout as sleep } from 'node:timers/promises';
import { BEARER_SECRET, type Listing } from '@sluice/contracts';
import type { Connection, ConnectionEvents } from '../connector.ts';
import { startupTimedOut, stopped } from '../failures/common-failures.ts';
import { SourceFailure } from '../failures/source-failure.ts';
import { untilAborted } from '../until-aborted.ts';
import { BackOff } from './back-off.ts';
import { Lease } from './lease.ts';
import type { PooledSource } from './pooled-source.ts';

/** A call sits out a back-off this short. During a longer one it is refused at once. */
const LONGEST_WAIT_MS = 1000;
const LONGEST_RESTART_PAUSE_MS = 30_000;

interface Opened {
  lease: Lease;
  listing: Listing | undefined;
}

interface SupervisorHooks {
  /** Resolves when there is room for one more connection. */
  admit(): Promise<void> | undefined;
  vacate(): void;
  onListsInDoubt(): void;
  onResourcesChanged(): void;
}

/** Keeps at most one connection: opens it once for all who wait, backs off, and ends it. */
export class Supervisor implements ConnectionEvents {
  lease?: Lease;
  opening?: Promise<Opened>;
  readonly backOff: BackOff;
  /** The connections that are on their way out. */
  private readonly leaving = new Map<Connection, Promise<void>>();
  private readonly stopping = new AbortController();

  constructor(
    private readonly source: PooledSource,
    private readonly hooks: SupervisorHooks,
  ) {
    // Dialling is cheap, so a remote server is never shut out for long after it is back.
    this.backOff = new BackOff(source.connector.isLocal ? LONGEST_RESTART_PAUSE_MS : LONGEST_WAIT_MS);
  }

  /** The connection for a call, opened if need be. What is seen on the way is reported. */
  async acquire(): Promise<Lease> {
    const pause = this.opening ? undefined : this.backOff.pause();
    if (pause && pause.remainingMs > LONGEST_WAIT_MS) throw pausedBy(pause.failure, pause.remainingMs);
    if (pause) await sleep(pause.remainingMs);
    if (this.lease) return this.lease;
    if (this.opening) return (await this.opening).lease;

    const { status } = this.source;
    try {
      const { lease, listing } = await this.open(this.source.config.startupTimeoutMs);
      void status.report({ status: 'connected', listing, stderrTail: lease.connection.stderrTail() });
      return lease;
    } catch (error) {
      if (error instanceof SourceFailure && !error.circumstances.passing)
        await status.report(error.toObservation());
      throw error;
    }
  }

  /** Connects and reads the lists, whatever the back-off says. */
  open(timeoutMs: number): Promise<Opened> {
    this.opening ??= this.withinTime(timeoutMs, (signal) => this.connect(signal)).finally(
      () => (this.opening = undefined),
    );
    return this.opening;
  }

  /** Runs `work` with a signal that aborts on the start-up timeout or on `stop`, with a `SourceFailure` as reason. */
  async withinTime<T>(timeoutMs: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { signal: stopping } = this.stopping;
    stopping.throwIfAborted();
    const controller = new AbortController();
    const onStop = (): void => controller.abort(stopping.reason);
    const timer = setTimeout(
      () => controller.abort(startupTimedOut(this.source.config.startupTimeoutMs)),
      timeoutMs,
    );
    stopping.addEventListener('abort', onStop);
    try {
      return await work(controller.signal);
    } finally {
      clearTimeout(timer);
      stopping.removeEventListener('abort', onStop);
    }
  }

  /** Takes a connection out of use. It closes once its open calls are done. */
  retire(lease: Lease | undefined = this.lease): Promise<void> {
    if (!lease || lease !== this.lease) return Promise.resolve();
    this.lease = undefined;
    const closed = lease.closeWhenDrained().then(() => {
      this.leaving.delete(lease.connection);
      if (!this.lease && !this.opening) this.hooks.vacate();
    });
    this.leaving.set(lease.connection, closed);
    return closed;
  }

  /** Ends everything now, for good. */
  async stop(): Promise<void> {
    this.stopping.abort(stopped());
    await this.opening?.catch(() => {});
    void this.retire();
    await Promise.all(Array.from(this.leaving.keys(), (connection) => connection.close()));
  }

  onLost(connection: Connection, failure?: SourceFailure): void {
    if (connection !== this.lease?.connection) return;
    void this.retire();
    if (!failure) return;
    this.backOff.fail(failure);
    void this.source.status.report(failure.toObservation());
  }

  onListsInDoubt(): void {
    this.hooks.onListsInDoubt();
  }

  onResourcesChanged(): void {
    this.hooks.onResourcesChanged();
  }

  private async connect(signal: AbortSignal): Promise<Opened> {
    const { connector } = this.source;
    let connection: Connection | undefined;
    try {
      // The last process may own a port or a file.
      if (connector.isLocal) await untilAborted(Promise.all(this.leaving.values()), signal);
      const secrets = await untilAborted(this.source.secrets(), signal);
      await this.hooks.admit();
      connection = await connector.connect(secrets, this, signal);
      const listing = await connection.list(signal);
      this.lease = new Lease(connection, secrets[BEARER_SECRET]);
      return { lease: this.lease, listing };
    } catch (error) {
      const stderrTail = connection?.stderrTail();
      await connection?.close();
      this.hooks.vacate();
      if (!(error instanceof SourceFailure)) throw error;
      // The calls that wait have not been sent, whatever became of the handshake.
      const failure = error.with({ reached: false, stale: false, ...(stderrTail && { stderrTail }) });
      if (!failure.circumstances.passing) this.backOff.fail(failure);
      throw failure;
    }
  }
}

function pausedBy({ diagnosis }: SourceFailure, remainingMs: number): SourceFailure {
  const summary = `${diagnosis.summary} It keeps failing, so its next start is in ${Math.ceil(remainingMs / 1000)} s.`;
  return new SourceFailure({ ...diagnosis, summary });
}
