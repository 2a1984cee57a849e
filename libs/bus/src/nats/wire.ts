import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Msg, NatsConnection, PermissionViolationError, Subscription } from '@nats-io/transport-node';
import type { ServiceName } from '@sluice/contracts';
import { log } from '@sluice/runtime';
import { inboxOf, senderOf } from '../subjects.ts';

const MAX_MESSAGE_BYTES = 256 * 1024;
/** Room for a line's id. */
const RESERVED_BYTES = 32;
/** One replica gets all the requests of a message, so a burst must make several. */
const MAX_LINES = 16;
export const MAX_BYTES_PER_CHAR = 3;

interface Batch {
  subject: string;
  reply: string | undefined;
  text: string;
  lines: number;
}

/**
 * One service's connection. What it queues in a turn of the event loop leaves in one write, with neighbouring lines
 * to one subject in one message: a write wakes the broker and the receiver, which costs more than the call itself.
 */
export class Wire {
  /** While this is false, the NATS client drops whatever is published. */
  isUp = true;
  /** Hears of each subject that the broker does not let this service publish to. */
  onRefused?: (subject: string) => void;
  private queued: Batch[] = [];

  constructor(
    readonly self: ServiceName,
    readonly connection: NatsConnection,
  ) {
    void this.watch();
  }

  /** The most that one line may hold. */
  get maxBytes(): number {
    return Math.min(this.connection.info?.max_payload ?? Infinity, MAX_MESSAGE_BYTES) - RESERVED_BYTES;
  }

  /** A line that joins an earlier one's message shares its reply subject. Gives the one that counts. */
  queue(subject: string, line: string, reply?: string): string | undefined {
    const last = this.queued.at(-1);
    if (!last) setImmediate(() => this.flush());
    if (
      last?.subject === subject &&
      last.lines < MAX_LINES &&
      (last.text.length + line.length) * MAX_BYTES_PER_CHAR < this.maxBytes
    ) {
      last.text += `\n${line}`;
      last.lines++;
      return last.reply;
    }
    this.queued.push({ subject, reply, text: line, lines: 1 });
    return reply;
  }

  /** Sends a message of its own at once, behind all that was queued. */
  send(subject: string, text: string): void {
    this.queued.push({ subject, reply: undefined, text, lines: 1 });
    this.flush();
  }

  subscribe(subject: string, receive: (message: Msg) => void, queue?: string): Subscription {
    // A refusal comes here too, and `watch` logs it.
    return this.connection.subscribe(subject, {
      queue,
      callback: (error, message) => (error ? undefined : receive(message)),
    });
  }

  /**
   * The reply subject of a request, if it is the sender's own. NATS lets a sender name any, and so could have this
   * service publish in the sender's stead.
   */
  replySubjectOf({ subject, reply }: Msg): string | undefined {
    if (reply?.startsWith(inboxOf(senderOf(subject), this.self))) return reply;
    log.warn({ subject }, "a request was dropped: its reply subject is not its sender's");
    return undefined;
  }

  async close(): Promise<void> {
    this.flush();
    await nextTurn();
    await this.connection.close();
  }

  private flush(): void {
    const batches = this.queued;
    this.queued = [];
    if (this.connection.isClosed()) return;
    for (const { subject, reply, text } of batches)
      this.connection.publish(subject, Buffer.from(text), { reply });
  }

  private async watch(): Promise<void> {
    for await (const status of this.connection.status()) {
      if (status.type === 'disconnect') {
        this.isUp = false;
        log.warn('the connection to NATS was lost');
      } else if (status.type === 'reconnect') {
        this.isUp = true;
        log.info('the connection to NATS is back');
      } else if (status.type === 'error') {
        const { message, operation, subject } = status.error as PermissionViolationError;
        log.error(`NATS reports: ${message}`);
        if (operation === 'publish') this.onRefused?.(subject);
      }
    }
    this.isUp = false;
  }
}
