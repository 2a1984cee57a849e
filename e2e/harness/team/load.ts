import { setTimeout as sleep } from 'node:timers/promises';
import { onCleanUp } from '@sluice/testing';

const PAUSE_MS = 300;

/** One request of a load. `name` is unique, so its effect can be counted afterwards. */
interface Attempt {
  kind: string;
  name: string;
  isAcknowledged: boolean;
  error?: Error;
}

/** A client for each kind of request. Each waits for its answer, so a slow machine gets a lighter load. */
export class Load {
  readonly attempts: Attempt[] = [];
  private isRunning = false;
  private clients: Promise<void>[] = [];

  constructor(private readonly kinds: Record<string, (name: string) => Promise<unknown>>) {
    onCleanUp(async () => void (this.isRunning = false));
  }

  start(): void {
    this.isRunning = true;
    this.clients = Object.keys(this.kinds).map(async (kind) => {
      for (; this.isRunning; await sleep(PAUSE_MS)) await this.send(kind);
    });
  }

  /** Resolves once every request has had its answer. */
  async stop(): Promise<void> {
    this.isRunning = false;
    await Promise.all(this.clients);
  }

  /** Sends one more request of each kind, whatever the clients are waiting for. */
  round(): Promise<Attempt[]> {
    return Promise.all(Object.keys(this.kinds).map((kind) => this.send(kind)));
  }

  acknowledged(kind: string): string[] {
    return this.attempts.filter((each) => each.kind === kind && each.isAcknowledged).map(({ name }) => name);
  }

  private async send(kind: string): Promise<Attempt> {
    const name = `${kind}-${this.attempts.length}`;
    const attempt: Attempt = { kind, name, isAcknowledged: false };
    this.attempts.push(attempt);
    try {
      await this.kinds[kind]!(name);
      attempt.isAcknowledged = true;
    } catch (error) {
      attempt.error = error as Error;
    }
    return attempt;
  }
}
