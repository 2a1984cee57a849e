import type { Msg } from '@nats-io/transport-node';
import type { ReadPacket, WritePacket } from '@nestjs/microservices';
import { type ErrorCode, type ServiceName, SluiceError } from '@sluice/contracts';
import { InFlight, log } from '@sluice/runtime';
import { Bus } from '../bus.ts';
import type { Respond } from '../bus-server.ts';
import { type BusRequest, NO_RESPONDERS } from '../request.ts';
import { cancelSubjectOf, inboxOf } from '../subjects.ts';
import { forEachLine, HEARTBEAT_MS, lineOf, type RequestFrame } from './frames.ts';
import type { Parcels } from './parcels.ts';
import type { Wire } from './wire.ts';

const NO_RESPONDERS_STATUS = 503;
/** After so many missed heartbeats, the replica that took a request, or the broker with it, counts as gone. */
const MAX_MISSED_BEATS = 5;

interface Waiting {
  service: ServiceName;
  subject: string;
  /** Only `service` may publish there. */
  reply: string;
  respond: Respond;
  cancel(): void;
  missedBeats: number;
  /** The large packet being fetched, behind which the later ones wait. */
  fetching: Promise<void> | undefined;
}

/** Unlike Nest's stock client, which subscribes once per request, it shares one inbox among all of them. */
export class NatsClient extends Bus {
  readonly hasReplicas = true;
  private readonly waiting = new InFlight<string, Waiting>();
  private readonly beat = setInterval(() => this.giveUpOnSilence(), HEARTBEAT_MS).unref();
  private sent = 0;

  constructor(
    private readonly wire: Wire,
    private readonly parcels: Parcels,
  ) {
    super(wire.self);
  }

  override get isConnected(): boolean {
    return this.wire.isUp;
  }

  async connect(): Promise<void> {
    this.wire.subscribe(`${inboxOf(this.self, '*')}${this.instance}.*`, (message) => this.receive(message));
    this.wire.onRefused = (subject): void => {
      const advice = `NATS does not let ${this.self} send this. Give it this release's permissions: sluice provision`;
      for (const request of this.waiting.values())
        if (request.subject === subject) request.respond(failure('service_unavailable', advice));
    };
  }

  close(): Promise<void> {
    clearInterval(this.beat);
    return this.wire.close();
  }

  unwrap<T>(): T {
    return this.wire.connection as T;
  }

  protected publish({ pattern, data }: ReadPacket<BusRequest>, callback: Respond): () => void {
    const { service, to, input, timeoutMs, signal, wantsUpdates, origin } = data;
    if (!this.wire.isUp) {
      callback({ err: NO_RESPONDERS, isDisposed: true });
      return () => {};
    }
    const id = String(this.sent++);
    const frame: RequestFrame = { input, timeoutMs, wantsUpdates, origin };
    const subject = `${pattern as string}.${this.self}${to === undefined ? '' : `.${to}`}`;
    const line = lineOf(id, this.parcels.pack(frame, service));
    const reply = this.wire.queue(subject, line, `${inboxOf(this.self, service)}${this.instance}.${id}`)!;

    const cancel = (): void => this.wire.send(cancelSubjectOf(service, this.self), lineOf(id, reply));
    const stopListening = (): void => {
      this.waiting.take(id);
      signal?.removeEventListener('abort', cancel);
    };
    const respond: Respond = (packet) => {
      if (packet.isDisposed) stopListening();
      callback(packet);
    };
    this.waiting.set(id, { service, subject, reply, respond, cancel, missedBeats: 0, fetching: undefined });
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel);
    return stopListening;
  }

  protected async dispatchEvent<T>({ pattern, data }: ReadPacket): Promise<T> {
    this.wire.send(pattern as string, this.parcels.pack(data, '*'));
    return undefined as T;
  }

  private receive({ subject, data, headers }: Msg): void {
    if (headers?.code === NO_RESPONDERS_STATUS) {
      for (const request of this.waiting.values())
        if (request.reply === subject) request.respond({ err: NO_RESPONDERS, isDisposed: true });
      return;
    }
    forEachLine(data, (id, packed) => {
      const request = this.waiting.get(id);
      if (request?.reply !== subject) return;
      request.missedBeats = 0;
      if (packed) this.unpack(id, request, packed);
    });
  }

  private unpack(id: string, request: Waiting, packed: string): void {
    const respond = (packet: WritePacket): void => this.waiting.get(id)?.respond(packet);
    const fail = (error: unknown): void => {
      log.warn({ err: error }, 'a reply was lost');
      respond(failure('timeout', 'The answer was lost on its way between services.'));
    };
    const unpack = (): Promise<void> | void => this.parcels.unpack(packed, request.service, respond, fail);
    const fetching = request.fetching?.then(unpack) ?? unpack();
    if (!fetching) return;
    request.fetching = fetching;
    void fetching.then(() => request.fetching === fetching && (request.fetching = undefined));
  }

  /** Counts this process's own ticks rather than time, so that a stall here is not blamed on the other side. */
  private giveUpOnSilence(): void {
    for (const request of this.waiting.values()) {
      if (request.fetching || ++request.missedBeats <= MAX_MISSED_BEATS) continue;
      request.cancel();
      request.respond(failure('timeout', `The ${request.service} service stopped answering.`));
    }
  }
}

function failure(code: ErrorCode, message: string): WritePacket {
  return { err: new SluiceError(code, message).toFailure(), isDisposed: true };
}
