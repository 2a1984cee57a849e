import {
  type CustomTransportStrategy,
  type MessageHandler,
  Server,
  type WritePacket,
} from '@nestjs/microservices';
import { type Draining, log, toSluiceError, tracing } from '@sluice/runtime';
import type { BusContext } from './request.ts';

export type Respond = (packet: WritePacket) => void;

/** What both transports do with a message once it has arrived. */
export abstract class BusServer extends Server implements CustomTransportStrategy {
  /** The client's `instance`. Messages to it are taken to the very end. */
  instance: string | undefined;
  /** Set by a transport on which other processes may still wait for answers when this one stops. */
  readonly draining?: Draining;
  /** Each runs once, when the service has begun to take messages. */
  readonly onceListening: (() => void)[] = [];
  protected readonly addresses: string[] = [];

  /**
   * Also takes the `addressed` messages that are sent to `address`, until the service begins to stop. Replicas
   * that share an address take turns. Call it before the server listens.
   */
  answerAt(address: string): void {
    this.addresses.push(address);
  }

  protected answer(
    handler: MessageHandler,
    input: unknown,
    context: BusContext<unknown>,
    respond: Respond,
  ): void {
    const { origin } = context;
    const { service, name } = handler.extras as { service: string; name: string };
    const span = origin && tracing.startSpan?.(service, `${service} ${name}`, origin);
    const end = (code?: string): void => {
      span?.end({}, code);
      if (origin) log.debug({ service, requestId: origin.requestId, code }, name);
    };
    handler(input, span ? { ...context, origin: span.origin } : context).then(
      (response: unknown) => {
        end();
        respond({ response: response ?? null, isDisposed: true });
      },
      (thrown: unknown) => {
        const error = toSluiceError(thrown, origin?.requestId);
        end(error.code);
        respond({ err: error.toFailure(), isDisposed: true });
      },
    );
  }

  protected deliver(pattern: string, payload: unknown): void {
    this.messageHandlers
      .get(pattern)?.(payload)
      .catch((error: unknown) => log.error({ err: error, pattern }, 'an event handler failed'));
  }

  on(): never {
    throw new Error('The bus has no status events.');
  }
}
