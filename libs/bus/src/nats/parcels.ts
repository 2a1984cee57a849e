import { randomUUID } from 'node:crypto';
import type { NatsConnection } from '@nats-io/transport-node';
import { parseJson, type ServiceName, stringifyJson } from '@sluice/contracts';
import { patternOf } from '../subjects.ts';

const TICKET = '@';
const UNCLAIMED_MS = 30_000;
const CHUNK_TIMEOUT_MS = 10_000;
const MAX_CHUNK_BYTES = 512 * 1024;

interface Ticket {
  subject: string;
  bytes: number;
}

/**
 * Turns values into NATS payloads and back. A value too large for one message stays with its sender, and a
 * ticket travels instead. The receiver fetches it chunk by chunk, so it reaches the one replica that took the
 * ticket, never floods the broker, and lets small messages pass in between.
 */
export class Parcels {
  /** How many values for one receiver have yet to be fetched. */
  unfetched = 0;

  constructor(
    private readonly connection: NatsConnection,
    private readonly self: ServiceName,
  ) {}

  /** A value for many receivers is kept until it expires, since nobody knows how many will fetch it. */
  pack(value: unknown, receivers: 'one' | 'many' = 'one'): Uint8Array {
    const body = Buffer.from(stringifyJson(value));
    const chunkBytes = Math.min(this.connection.info?.max_payload ?? Infinity, MAX_CHUNK_BYTES);
    if (body.length <= chunkBytes) return body;

    const subject = `${patternOf({ service: this.self, name: 'parcel' })}.${randomUUID()}`;
    if (receivers === 'one') this.unfetched++;
    const release = (): void => {
      if (receivers === 'one') this.unfetched--;
      clearTimeout(expiry);
      subscription.unsubscribe();
    };
    const expiry = setTimeout(release, UNCLAIMED_MS).unref();
    const subscription = this.connection.subscribe(`${subject}.*`, {
      callback: (error, message) => {
        if (error) return release();
        const start = Number(message.string());
        message.respond(body.subarray(start, start + chunkBytes));
        if (receivers === 'one' && start + chunkBytes >= body.length) release();
        else expiry.refresh();
      },
    });
    return Buffer.from(TICKET + JSON.stringify({ subject, bytes: body.length } satisfies Ticket));
  }

  /** Calls back at once for a small value, which keeps those in order. A large one gives a promise. */
  unpack<Value>(
    payload: Uint8Array,
    use: (value: Value) => void,
    fail: (error: unknown) => void,
  ): Promise<void> | void {
    try {
      const text = Buffer.from(payload.buffer, payload.byteOffset, payload.length).toString();
      if (!text.startsWith(TICKET)) return use(parseJson(text) as Value);
      return this.fetch(JSON.parse(text.slice(TICKET.length)) as Ticket)
        .then((body) => use(parseJson(body.toString()) as Value))
        .catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  private async fetch({ subject, bytes }: Ticket): Promise<Buffer> {
    const body = Buffer.allocUnsafe(bytes);
    for (let start = 0; start < bytes;) {
      const { data } = await this.connection.request(`${subject}.${this.self}`, String(start), {
        timeout: CHUNK_TIMEOUT_MS,
      });
      body.set(data, start);
      start += data.length;
    }
    return body;
  }
}
