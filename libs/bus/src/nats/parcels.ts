import { randomUUID } from 'node:crypto';
import type { Msg } from '@nats-io/transport-node';
import { parseJson, type ServiceName } from '@sluice/contracts';
import { TextSink } from '@sluice/runtime';
import * as z from 'zod';
import { inboxOf, parcelSubjectOf } from '../subjects.ts';
import { putTogether, slicesOf, takeApart } from './pieces.ts';
import { MAX_BYTES_PER_CHAR, type Wire } from './wire.ts';

const TICKET = '@';
const UNCLAIMED_MS = 30_000;
const PIECE_TIMEOUT_MS = 10_000;
/** So that the holder, the broker and the receiver work at the same time. */
const PIECES_AT_ONCE = 4;

/** It names no subject, so it cannot make its receiver ask anything of a third service. */
const Ticket = z.object({
  id: z.uuid(),
  /** Of each text, in bytes. */
  sizes: z.array(z.int().positive()).min(1),
  pieces: z.int().positive(),
  gap: z.string().optional(),
});
type Ticket = z.infer<typeof Ticket>;

/**
 * Turns values into text for NATS and back. A value too large for one message stays with its sender, and a
 * ticket travels instead. The receiver fetches it piece by piece, so it reaches the one replica that took the
 * ticket, never floods the broker, and lets small messages pass in between.
 */
export class Parcels {
  /** How many values for one receiver have yet to be fetched. */
  unfetched = 0;

  constructor(private readonly wire: Wire) {}

  /** An event's value, for `*`, is kept until it expires, since nobody knows how many will fetch it. */
  pack(value: unknown, receiver: ServiceName | '*'): string {
    const { maxBytes } = this.wire;
    const { texts, gap } = takeApart(value);
    const maxChars = Math.floor(maxBytes / MAX_BYTES_PER_CHAR);
    const json = texts[0]!;
    if (!gap && (json.length <= maxChars || Buffer.byteLength(json) <= maxBytes)) return json;

    const sizes = texts.map((text) => Buffer.byteLength(text));
    const pieces = texts.flatMap((text, at) =>
      slicesOf(text, sizes[at] === text.length ? maxBytes : maxChars),
    );
    const ticket: Ticket = { id: randomUUID(), sizes, pieces: pieces.length, gap };
    this.hold(ticket.id, pieces, receiver);
    return TICKET + JSON.stringify(ticket);
  }

  /** Calls back at once for a small value, which keeps those in order. A large one gives a promise. */
  unpack<Value>(
    packed: string,
    holder: ServiceName,
    use: (value: Value) => void,
    fail: (error: unknown) => void,
  ): Promise<void> | void {
    try {
      if (!packed.startsWith(TICKET)) return use(parseJson(packed) as Value);
      return this.fetch(Ticket.parse(JSON.parse(packed.slice(TICKET.length))), holder)
        .then((value) => use(value as Value))
        .catch(fail);
    } catch (error) {
      fail(error);
    }
  }

  private hold(id: string, pieces: string[], receiver: ServiceName | '*'): void {
    if (receiver !== '*') this.unfetched++;
    const release = (): void => {
      if (receiver !== '*') this.unfetched--;
      clearTimeout(expiry);
      subscription.unsubscribe();
    };
    const expiry = setTimeout(release, UNCLAIMED_MS).unref();
    const subscription = this.wire.subscribe(parcelSubjectOf(this.wire.self, receiver, id), (message) => {
      const reply = this.wire.replySubjectOf(message);
      const index = Number(message.string());
      const piece = pieces[index];
      if (!reply || piece === undefined) return;
      this.wire.send(reply, piece);
      if (receiver !== '*' && index === pieces.length - 1) release();
      else expiry.refresh();
    });
  }

  private async fetch({ id, sizes, pieces, gap }: Ticket, holder: ServiceName): Promise<unknown> {
    const { self, connection } = this.wire;
    const ask = (index: number): Promise<Msg> => {
      const reply = inboxOf(self, holder) + randomUUID();
      const options = { reply, noMux: true, timeout: PIECE_TIMEOUT_MS };
      const piece = connection.request(parcelSubjectOf(holder, self, id), String(index), options);
      // It may fail while an earlier one is still awaited.
      piece.catch(() => {});
      return piece;
    };
    const asked: Promise<Msg>[] = [];
    const texts: string[] = [];
    let next = 0;
    for (const size of sizes) {
      const sink = new TextSink(size);
      while (sink.bytes < size) {
        while (next < pieces && asked.length < PIECES_AT_ONCE) asked.push(ask(next++));
        sink.push((await asked.shift()!).data);
      }
      texts.push(sink.take());
    }
    return putTogether({ texts, gap });
  }
}
