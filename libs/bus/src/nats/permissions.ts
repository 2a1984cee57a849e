import * as contracts from '@sluice/contracts';
import { type AnyMessage, type BusEvent, SERVICES, type ServiceName } from '@sluice/contracts';
import { cancelSubjectOf, eventPatternOf, inboxOf, parcelSubjectOf, patternOf } from '../subjects.ts';

interface Declarations {
  messages: AnyMessage[];
  events: BusEvent[];
}

/** An entry of `users` in nats-server's configuration. Whatever is not allowed is denied. */
interface NatsUser {
  user: ServiceName;
  password: string;
  permissions: { publish: { allow: string[] }; subscribe: { allow: string[] } };
}

/** Every message, operation and event that the contracts export, by itself or in a list or table. */
export function declarations(): Declarations {
  const exported = Object.values(contracts as object).filter(isObject);
  const declared = [
    ...new Set(exported.flatMap((value) => [value, ...Object.values(value).filter(isObject)])),
  ];
  const named = declared.filter((value) => 'name' in value && 'from' in value);
  return {
    messages: named.filter((value) => 'service' in value) as AnyMessage[],
    events: named.filter((value) => 'to' in value) as BusEvent[],
  };
}

/** A user for each service, who may send and hear only what the contracts say. */
export function natsUsers(
  passwordOf: (service: ServiceName) => string,
  declared: Declarations = declarations(),
): NatsUser[] {
  return SERVICES.map((user) => ({
    user,
    password: passwordOf(user),
    permissions: {
      publish: { allow: [...new Set(publishedBy(user, declared))].sort() },
      subscribe: { allow: heardBy(user, declared) },
    },
  }));
}

function publishedBy(self: ServiceName, declared: Declarations): string[] {
  const requests = declared.messages
    .filter(({ from }) => from.includes(self))
    .flatMap((message) => {
      const subject = `${patternOf(message)}.${self}`;
      return [
        subject,
        ...(message.addressed ? [`${subject}.*`] : []),
        cancelSubjectOf(message.service, self),
      ];
    });
  const events = declared.events.filter(({ from }) => from === self).map(eventPatternOf);
  // Large values travel both ways, so each side of a link fetches from the other and answers it.
  const answers = peersOf(self, declared).flatMap((peer) => [
    `${inboxOf(peer, self)}>`,
    parcelSubjectOf(peer, self, '*'),
  ]);
  return [...requests, ...events, ...answers];
}

function heardBy(self: ServiceName, { events }: Declarations): string[] {
  const heard = events.filter(({ to }) => to.includes(self)).map(eventPatternOf);
  return [patternOf({ service: self, name: '>' }), `${inboxOf(self, '*')}>`, ...heard];
}

function peersOf(self: ServiceName, { messages, events }: Declarations): ServiceName[] {
  const links = [
    ...messages.map(({ service, from }) => ({ one: service, others: from })),
    ...events.map(({ from, to }) => ({ one: from, others: to })),
  ];
  return links.flatMap(({ one, others }) => (one === self ? others : others.includes(self) ? [one] : []));
}

function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
