import { ClientProxy } from '@nestjs/microservices';
import { type BusEvent, type Failure, type Message, type ServiceName, SluiceError } from '@sluice/contracts';
import { type CancelSignal, log, newId, type Origin } from '@sluice/runtime';
import { type BusRequest, NO_RESPONDERS } from './request.ts';
import { eventPatternOf, patternOf } from './subjects.ts';

const DEFAULT_TIMEOUT_MS = 10_000;
const RETRY_PAUSE_MS = 50;
const MAX_RETRIES = 20;

export interface RequestOptions<Update = never> {
  /** For an `addressed` message: a replica's `instance`, or an address that replicas answer at. One subject token. */
  to?: string;
  /** Gives up at once if nobody got it, where by default it is sent again for a second. */
  once?: boolean;
  timeoutMs?: number;
  signal?: CancelSignal;
  onUpdate?: (update: Update) => void;
  origin?: Origin;
}

/** No replica got the request, so it is safe to send elsewhere. */
export class NoResponders extends SluiceError {
  constructor(service: ServiceName) {
    super('service_unavailable', `The ${service} service is not running. Try again shortly.`);
  }
}

/** A service's typed way to the others. It calls the transport directly: Observables cost as much as the hop. */
export abstract class Bus extends ClientProxy {
  /** This replica's own address, new with each start. */
  readonly instance: string = newId('at');
  /** Whether a service on this bus can have replicas. */
  abstract readonly hasReplicas: boolean;

  constructor(protected readonly self: ServiceName) {
    super();
  }

  get isConnected(): boolean {
    return true;
  }

  /** Rejects with the handler's `SluiceError`, with `timeout`, or with `NoResponders` if nobody got it. */
  request<Input, Output, Update>(
    message: Message<Input, Output, Update>,
    input: NoInfer<Input>,
    {
      to,
      once,
      timeoutMs = DEFAULT_TIMEOUT_MS,
      signal,
      onUpdate,
      origin,
    }: RequestOptions<NoInfer<Update>> = {},
  ): Promise<Output> {
    const { service, name, from } = message;
    if (!from.includes(this.self)) return Promise.reject(new Error(`${this.self} may not send ${name}`));

    return new Promise((resolve, reject) => {
      let stopListening: (() => void) | undefined;
      let retry: NodeJS.Timeout | undefined;
      const deadline = setTimeout(() => {
        stopListening?.();
        clearTimeout(retry);
        reject(
          retry
            ? new NoResponders(service)
            : new SluiceError('timeout', `The ${service} service did not answer within ${timeoutMs} ms.`),
        );
      }, timeoutMs);

      const attempt = (retries: number): void => {
        retry = undefined;
        const remainingMs = timeoutMs - retries * RETRY_PAUSE_MS;
        const data: BusRequest = {
          service,
          to,
          input,
          timeoutMs: remainingMs,
          signal,
          wantsUpdates: !!onUpdate,
          origin,
        };
        stopListening = this.publish(
          { pattern: patternOf(message), data },
          ({ err, response, isDisposed }) => {
            if (!isDisposed) return onUpdate?.(response as Update);
            if (err === NO_RESPONDERS && !once && retries < MAX_RETRIES) {
              retry = setTimeout(attempt, RETRY_PAUSE_MS, retries + 1);
              return;
            }
            clearTimeout(deadline);
            if (err === undefined) resolve(response as Output);
            else reject(err === NO_RESPONDERS ? new NoResponders(service) : SluiceError.from(err as Failure));
          },
        );
      };
      attempt(0);
    });
  }

  announce<Payload>(event: BusEvent<Payload>, payload: NoInfer<Payload>): void {
    this.dispatchEvent({ pattern: eventPatternOf(event), data: payload }).catch((error: unknown) =>
      log.warn({ err: error, event: event.name }, 'an event was not sent'),
    );
  }
}
