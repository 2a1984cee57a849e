import { type BusEvent, defineEvent, defineMessage, type Message, type ServiceName } from './message.ts';

const STORING_SERVICES = ['vault', 'library', 'auth', 'registry'] as const;
export type StoringService = (typeof STORING_SERVICES)[number];

export function hasDatabase(service: ServiceName): service is StoringService {
  return STORING_SERVICES.includes(service as StoringService);
}

/** What the replicas of a service must agree on. */
export interface ReplicaPlace {
  host: string;
  /** Sorts by age, and is different for each. */
  seniority: string;
  /** `postgres`, or the id of its SQLite folder. */
  storage: string;
  /** The id of its home, if it is the instance that keeps files there. */
  keptHome?: string;
}

function forEach<Value>(define: (service: StoringService) => Value): Record<StoringService, Value> {
  return Object.fromEntries(STORING_SERVICES.map((one) => [one, define(one)])) as Record<
    StoringService,
    Value
  >;
}

export const getReplicaPlace = forEach((service): Message<null, ReplicaPlace> =>
  defineMessage({ name: 'get_replica_place', service, from: [service], addressed: true }),
);

export const replicaStarted = forEach((service): BusEvent<ReplicaPlace> =>
  defineEvent({ name: 'replica_started', from: service, to: [service] }),
);
