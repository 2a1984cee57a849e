/** In the order in which they start: each needs only those before it to come up. */
export const SERVICES = ['vault', 'library', 'auth', 'registry', 'connectors', 'gateway'] as const;
export type ServiceName = (typeof SERVICES)[number];

/** A request that one replica of `service` answers. Inputs and outputs are plain JSON and are never mutated. */
export interface Message<Input = unknown, Output = unknown, Update = never> {
  name: string;
  service: ServiceName;
  /** The services that may send it. */
  from: readonly ServiceName[];
  /** Whether it may also be sent to an address, such as one replica's. The subject then ends `.<sender>.<address>`. */
  addressed?: true;
  /** Never set: it carries the types. */
  types?: { input: Input; output: Output; update: Update };
}

/** A notice that every replica of every listening service gets, unless it is lost. */
export interface BusEvent<Payload = unknown> {
  name: string;
  from: ServiceName;
  /** The services that may hear it. */
  to: readonly ServiceName[];
  types?: { payload: Payload };
}

export type AnyMessage = Message<unknown, unknown, unknown>;
export type InputOf<M extends AnyMessage> = NonNullable<M['types']>['input'];
export type OutputOf<M extends AnyMessage> = NonNullable<M['types']>['output'];
export type PayloadOf<E extends BusEvent> = NonNullable<E['types']>['payload'];

export function defineMessage<Input, Output = null, Update = never>(
  message: Message<Input, Output, Update>,
): Message<Input, Output, Update> {
  return message;
}

export function defineEvent<Payload>(event: BusEvent<Payload>): BusEvent<Payload> {
  return event;
}
