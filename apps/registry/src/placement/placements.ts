import { Injectable } from '@nestjs/common';
import { Bus, NoResponders } from '@sluice/bus';
import { type ConnectionRef, findHost, runnerAddressOf, SluiceError, traitsOf } from '@sluice/contracts';
import { Database } from '@sluice/database';
import type { SourceRow } from '../sources/source.row.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import { PlacementRow } from './placement.row.ts';

const ANSWER_TIMEOUT_MS = 4000;

/** The address of a connectors replica, or the name of the runner of which none is running. */
type Placement = { host: string; absentRunner?: never } | { host?: never; absentRunner: string };

/**
 * Gives each stateful connection to one connectors replica, for as long as that replica runs. The database decides,
 * so all gateways agree, and a replica that joins takes nothing away from the others.
 */
@Injectable()
export class Placements {
  constructor(
    private readonly database: Database,
    private readonly revision: RegistryRevision,
    private readonly bus: Bus,
  ) {}

  async place(
    source: SourceRow,
    { personId, signInId = '' }: Omit<ConnectionRef, 'source'>,
  ): Promise<Placement> {
    const { runner } = traitsOf(source.config);
    const connections = runner ?? `${source.config.shared ? '' : personId} ${signInId}`;
    const key = { sourceId: source.id, connections };

    const placed = await this.database.read((manager) => manager.findOneBy(PlacementRow, key));
    if (placed && (await this.hostAt(placed.host))) return { host: placed.host };
    // The change makes every gateway forget the address, in case that replica was only cut off and returns.
    if (placed) await this.revision.change((manager) => manager.delete(PlacementRow, { host: placed.host }));

    const host = await this.hostAt(runner && runnerAddressOf(runner), { once: !!placed });
    if (host === undefined) {
      if (runner && (await this.hostAt(undefined, { once: true }))) return { absentRunner: runner };
      throw new NoResponders('connectors');
    }
    return this.database.write(async (manager) => {
      const rival = await manager.findOneBy(PlacementRow, key);
      if (!rival) await manager.insert(PlacementRow, { ...key, host });
      return { host: rival?.host ?? host };
    });
  }

  /** Nothing if nobody listens there. One that listens and is silent may still hold its connections, and keeps them. */
  private async hostAt(to: string | undefined, options?: { once: boolean }): Promise<string | undefined> {
    try {
      return await this.bus.request(findHost, null, { ...options, to, timeoutMs: ANSWER_TIMEOUT_MS });
    } catch (error) {
      if (error instanceof NoResponders) return undefined;
      throw new SluiceError(
        'service_unavailable',
        'The connectors service is not answering. Try again shortly.',
      );
    }
  }
}
