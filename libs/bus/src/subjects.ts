import type { BusEvent, ServiceName } from '@sluice/contracts';

// Every subject names its sender, so that a broker can grant subjects per service and a receiver can believe them.

/** A request's subject goes on with `.<sender>`, and perhaps `.<address>`. */
export function patternOf({ service, name }: { service: ServiceName; name: string }): string {
  return `sluice.${service}.${name}`;
}

export function eventPatternOf({ from, name }: BusEvent): string {
  return `sluice.events.${name}.${from}`;
}

/** Where `sender` calls off its requests, at every replica of `service`. */
export function cancelSubjectOf(service: ServiceName, sender: ServiceName | '*'): string {
  return `${patternOf({ service, name: 'cancel' })}.${sender}`;
}

/** Where `fetcher` asks for the pieces of a large value. */
export function parcelSubjectOf(holder: ServiceName, fetcher: ServiceName | '*', id: string): string {
  return `${patternOf({ service: holder, name: 'parcel' })}.${fetcher}.${id}`;
}

/** The sender of any subject above. */
export function senderOf(subject: string): ServiceName {
  return subject.split('.', 4)[3] as ServiceName;
}

/** The start of each subject on which `answerer` replies to `asker`. */
export function inboxOf(asker: ServiceName, answerer: ServiceName | '*'): string {
  return `_INBOX.${asker}.${answerer}.`;
}
