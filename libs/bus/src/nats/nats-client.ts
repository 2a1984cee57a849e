import { randomUUID } from 'node:crypto';
import type { Msg, NatsConnection } from '@nats-io/transport-node';
import type { ReadPacket, WritePacket } from '@nestjs/microservices';
import { type ServiceName, SluiceError } from '@sluice/contracts';
import { InFlight, log } from '@sluice/runtime';
import { Bus } from '../bus.ts';
import type { Respond } from '../bus-server.ts';
import { type BusRequest, NO_RESPONDERS } from '../request.ts';
import { inboxPrefixOf, patternOf } from '../subjects.ts';
import { CANCEL, type RequestFrame } from './frames.ts';
import type { Parcels } from './parcels.ts';

const NO_RESPONDERS_STATUS = 503;

/** Unlike Nest's stock client, which subscribes once per request, it shares one inbox among all of them. */
export class NatsClient extends Bus {
  readonly hasReplicas = true;
  private readonly inbox: string;
  private readonly waiting = new InFlight<string, Respond>();
  /** The large update being fetched for a request, behind which its later packets wait. */
  private readonly fetching = new Map<string, Promise<void>>();
  private sent = 0;

  constructor(
    self: ServiceName,
    private readonly connection: NatsConnection,
    private readonly parcels: Parcels,
  ) {
    super(self);
    this.inbox = `${inboxPrefixOf(self)}.${randomUUID()}`;
  }

  async connect(): Promise<void> {
    this.connection.subscribe(`${this.inbox}.*`, {
      callback: (error, message) =>
        error ? log.error({ err: error }, 'bus inbox failed') : this.receive(message),
    });
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  unwrap<T>(): T {
    return this.connection as T;
  }

  protected publish({ pattern, data }: ReadPacket<BusRequest>, callback: Respond): () => void {
    const { service, to, input, timeoutMs, signal, wantsUpdates, origin } = data;
    if (this.connection.isClosed()) {
      callback({ err: NO_RESPONDERS, isDisposed: true });
      return () => {};
    }
    const reply = `${this.inbox}.${this.sent++}`;
    const cancel = (): void =>
      this.connection.publish(`${patternOf({ service, name: CANCEL })}.${this.self}`, reply);
    const stopListening = (): void => {
      this.waiting.take(reply);
      this.fetching.delete(reply);
      signal?.removeEventListener('abort', cancel);
    };
    this.waiting.set(reply, (packet) => {
      if (packet.isDisposed) stopListening();
      callback(packet);
    });
    const frame: RequestFrame = { input, timeoutMs, wantsUpdates, origin };
    const subject = `${pattern as string}.${this.self}${to === undefined ? '' : `.${to}`}`;
    this.connection.publish(subject, this.parcels.pack(frame), { reply });
    if (signal?.aborted) cancel();
    else signal?.addEventListener('abort', cancel);
    return stopListening;
  }

  protected async dispatchEvent<T>({ pattern, data }: ReadPacket): Promise<T> {
    this.connection.publish(pattern as string, this.parcels.pack(data, 'many'));
    return undefined as T;
  }

  private receive({ subject, data, headers }: Msg): void {
    const respond = (packet: WritePacket): void => this.waiting.get(subject)?.(packet);
    if (headers?.code === NO_RESPONDERS_STATUS) return respond({ err: NO_RESPONDERS, isDisposed: true });
    const fail = (error: unknown): void => {
      log.warn({ err: error }, 'a reply was lost');
      const lost = new SluiceError('timeout', 'The answer was lost on its way between services.');
      respond({ err: lost.toFailure(), isDisposed: true });
    };
    const unpack = (): Promise<void> | void => this.parcels.unpack(data, respond, fail);
    const fetching = this.fetching.get(subject)?.then(unpack) ?? unpack();
    if (fetching && this.waiting.get(subject)) this.fetching.set(subject, fetching);
  }
}
