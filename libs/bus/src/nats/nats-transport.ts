import type { ServiceName } from '@sluice/contracts';
import type { BusEnds, Transport } from '../transport.ts';
import { connectAs, type NatsAccess } from './connect.ts';
import { NatsClient } from './nats-client.ts';
import { NatsServer } from './nats-server.ts';
import { Parcels } from './parcels.ts';
import { Wire } from './wire.ts';

/** Joins services through a NATS server. Replicas of a service share its queue group. */
export class NatsTransport implements Transport {
  constructor(private readonly access: NatsAccess) {}

  async join(service: ServiceName): Promise<BusEnds> {
    const wire = new Wire(service, await connectAs(service, this.access));
    const parcels = new Parcels(wire);
    const client = new NatsClient(wire, parcels);
    await client.connect();
    return { client, server: new NatsServer(wire, parcels) };
  }
}
