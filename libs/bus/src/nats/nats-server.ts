import { setTimeout as sleep } from 'node:timers/promises';
import type { Msg, Subscription } from '@nats-io/transport-node';
import type { MessageHandler } from '@nestjs/microservices';
import { type ServiceName, SluiceError } from '@sluice/contracts';
import { Cancellation, type Draining, InFlight, log, toSluiceError } from '@sluice/runtime';
import { BusServer, type Respond } from '../bus-server.ts';
import { cancelSubjectOf, senderOf } from '../subjects.ts';
import { forEachLine, HEARTBEAT_MS, lineOf, type RequestFrame, textOf } from './frames.ts';
import type { Parcels } from './parcels.ts';
import type { Wire } from './wire.ts';

const MAX_LEAVE_MS = 1000;

interface Running {
  id: string;
  sender: ServiceName;
  reply: string;
  cancellation: Cancellation;
}

export class NatsServer extends BusServer {
  private readonly subscriptions: Subscription[] = [];
  /** Those that other replicas take over when this one stops. */
  private readonly shared: Subscription[] = [];
  /** The requests being answered, each under the line that would cancel it. */
  private readonly running = new InFlight<string, Running>();
  private beat?: NodeJS.Timeout;

  override readonly draining: Draining = {
    // The broker confirms that it sends no more, so no request is dropped on its way here.
    begin: async () => {
      const left = Promise.allSettled(this.shared.splice(0).map((subscription) => subscription.drain()));
      await Promise.race([left, sleep(MAX_LEAVE_MS, null, { ref: false })]);
    },
    isBusy: () => this.running.size > 0 || this.parcels.unfetched > 0,
  };

  constructor(
    private readonly wire: Wire,
    private readonly parcels: Parcels,
  ) {
    super();
  }

  listen(ready: (error?: unknown) => void): void {
    for (const [pattern, handler] of this.messageHandlers) {
      if (handler.isEventHandler) this.subscribe(pattern, (message) => this.hear(message));
      else this.serve(pattern, handler);
    }
    this.subscribe(cancelSubjectOf(this.wire.self, '*'), ({ subject, data }) => {
      const request = this.running.get(textOf(data));
      if (request?.sender === senderOf(subject)) request.cancellation.abort();
    });
    this.beat = setInterval(() => {
      for (const { id, reply } of this.running.values()) this.wire.queue(reply, lineOf(id, ''));
    }, HEARTBEAT_MS).unref();
    this.wire.connection.flush().then(() => ready(this.refusal()), ready);
  }

  close(): void {
    clearInterval(this.beat);
    for (const subscription of this.subscriptions.splice(0)) subscription.unsubscribe();
  }

  unwrap<T>(): T {
    return this.wire.connection as T;
  }

  private serve(pattern: string, handler: MessageHandler): void {
    const takeFrom = (subject: string): Subscription =>
      this.subscribe(subject, (message) => this.take(handler, message), this.wire.self);
    this.shared.push(takeFrom(`${pattern}.*`));
    if (!handler.extras?.addressed) return;
    this.shared.push(...this.addresses.map((address) => takeFrom(`${pattern}.*.${address}`)));
    takeFrom(`${pattern}.*.${this.instance}`);
  }

  private subscribe(subject: string, receive: (message: Msg) => void, queue?: string): Subscription {
    const subscription = this.wire.subscribe(subject, receive, queue);
    this.subscriptions.push(subscription);
    return subscription;
  }

  private refusal(): SluiceError | undefined {
    const subject = this.subscriptions.find((subscription) => subscription.isClosed())?.getSubject();
    if (!subject) return undefined;
    return new SluiceError(
      'invalid_setting',
      `NATS does not let this user listen to ${subject}. Use the user "${this.wire.self}", and give NATS this release's permissions: sluice provision`,
    );
  }

  private take(handler: MessageHandler, message: Msg): void {
    const reply = this.wire.replySubjectOf(message);
    if (!reply) return;
    const sender = senderOf(message.subject);
    forEachLine(message.data, (id, packed) =>
      this.run(handler, { id, sender, reply, cancellation: new Cancellation() }, packed),
    );
  }

  private run(handler: MessageHandler, request: Running, packed: string): void {
    const { id, sender, reply, cancellation } = request;
    const arrived = performance.now();
    const key = lineOf(id, reply);
    this.running.set(key, request);
    const respond: Respond = (packet) => {
      if (packet.isDisposed) this.running.take(key);
      if (this.wire.isUp) this.wire.queue(reply, lineOf(id, this.parcels.pack(packet, sender)));
    };
    void this.parcels.unpack<RequestFrame>(
      packed,
      sender,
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

  private hear({ subject, data }: Msg): void {
    void this.parcels.unpack(
      textOf(data),
      senderOf(subject),
      (payload) => this.deliver(subject, payload),
      (error) => log.warn({ err: error, subject }, 'an event was lost'),
    );
  }
}
