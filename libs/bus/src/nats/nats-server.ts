import { setTimeout as sleep } from 'node:timers/promises';
import type { Msg, NatsConnection, Subscription } from '@nats-io/transport-node';
import type { MessageHandler } from '@nestjs/microservices';
import type { ServiceName } from '@sluice/contracts';
import { Cancellation, type Draining, InFlight, log, toSluiceError } from '@sluice/runtime';
import { BusServer, type Respond } from '../bus-server.ts';
import { patternOf } from '../subjects.ts';
import { CANCEL, type RequestFrame } from './frames.ts';
import type { Parcels } from './parcels.ts';

const MAX_LEAVE_MS = 1000;

export class NatsServer extends BusServer {
  private readonly subscriptions: Subscription[] = [];
  /** Those that other replicas take over when this one stops. */
  private readonly shared: Subscription[] = [];
  /** The requests being answered, by reply subject. */
  private readonly running = new InFlight<string, Cancellation>();

  override readonly draining: Draining = {
    // The broker confirms that it sends no more, so no request is dropped on its way here.
    begin: async () => {
      const left = Promise.allSettled(this.shared.splice(0).map((subscription) => subscription.drain()));
      await Promise.race([left, sleep(MAX_LEAVE_MS, null, { ref: false })]);
    },
    isBusy: () => this.running.size > 0 || this.parcels.unfetched > 0,
    cutOff: () => this.running.values().forEach((cancellation) => cancellation.abort()),
  };

  constructor(
    private readonly self: ServiceName,
    private readonly connection: NatsConnection,
    private readonly parcels: Parcels,
  ) {
    super();
  }

  listen(ready: (error?: unknown) => void): void {
    for (const [pattern, handler] of this.messageHandlers) {
      if (handler.isEventHandler)
        this.subscribe(pattern, undefined, (message) => this.hear(pattern, message));
      else this.serve(pattern, handler);
    }
    this.subscribe(`${patternOf({ service: this.self, name: CANCEL })}.*`, undefined, (message) =>
      this.running.get(message.string())?.abort(),
    );
    this.connection.flush().then(() => ready(), ready);
  }

  close(): void {
    for (const subscription of this.subscriptions.splice(0)) subscription.unsubscribe();
  }

  unwrap<T>(): T {
    return this.connection as T;
  }

  private serve(pattern: string, handler: MessageHandler): void {
    const takeFrom = (subject: string): Subscription =>
      this.subscribe(subject, this.self, (message) => this.take(handler, message));
    this.shared.push(takeFrom(`${pattern}.*`));
    if (!handler.extras?.addressed) return;
    this.shared.push(...this.addresses.map((address) => takeFrom(`${pattern}.*.${address}`)));
    takeFrom(`${pattern}.*.${this.instance}`);
  }

  private subscribe(
    subject: string,
    queue: string | undefined,
    receive: (message: Msg) => void,
  ): Subscription {
    const callback = (error: Error | null, message: Msg): void =>
      error ? log.error({ err: error, subject }, 'a bus subscription failed') : receive(message);
    const subscription = this.connection.subscribe(subject, { queue, callback });
    this.subscriptions.push(subscription);
    return subscription;
  }

  private take(handler: MessageHandler, { reply, data }: Msg): void {
    if (!reply) return;
    const arrived = performance.now();
    const cancellation = new Cancellation();
    this.running.set(reply, cancellation);
    const respond: Respond = (packet) => {
      if (packet.isDisposed) this.running.take(reply);
      if (!this.connection.isClosed()) this.connection.publish(reply, this.parcels.pack(packet));
    };
    void this.parcels.unpack<RequestFrame>(
      data,
      ({ input, timeoutMs, wantsUpdates, origin }) => {
        const update = wantsUpdates ? (response: unknown): void => respond({ response }) : undefined;
        this.answer(
          handler,
          input,
          { deadline: arrived + timeoutMs, signal: cancellation, update, origin },
          respond,
        );
      },
      (error) => respond({ err: toSluiceError(error).toFailure(), isDisposed: true }),
    );
  }

  private hear(pattern: string, { data }: Msg): void {
    void this.parcels.unpack(
      data,
      (payload) => this.deliver(pattern, payload),
      (error) => log.warn({ err: error, pattern }, 'an event was lost'),
    );
  }
}
