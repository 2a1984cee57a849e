import { Controller } from '@nestjs/common';
import { Handles, Hears } from '@sluice/bus';
import {
  type ConnectionRef,
  type PayloadOf,
  placeConnection,
  runnerAbsent,
  runnerStarted,
  SluiceError,
  traitsOf,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { Probes } from '../sources/probes.ts';
import { findSourceById, SourceRow } from '../sources/source.row.ts';
import { Placements } from './placements.ts';

@Controller()
export class PlacementsController {
  constructor(
    private readonly database: Database,
    private readonly placements: Placements,
    private readonly probes: Probes,
  ) {}

  @Handles(placeConnection)
  async place(ref: ConnectionRef): Promise<string> {
    const source = await this.database.read((manager) => findSourceById(manager, ref.source));
    const { host, absentRunner } = await this.placements.place(source, ref);
    if (host !== undefined) {
      // A runner that was only cut off believes that the registry knows its sources' status.
      if (lacksRunner(source)) this.probes.probeBehind(source, ref.personId);
      return host;
    }
    const observation = runnerAbsent(absentRunner);
    if (!lacksRunner(source)) await this.probes.record(ref.source, observation);
    throw new SluiceError(
      'source_unavailable',
      `${source.slug}: ${observation.diagnosis.summary} A person can run: sluice mcp doctor ${source.slug}`,
    );
  }

  @Hears(runnerStarted)
  async runnerStarted({ runner }: PayloadOf<typeof runnerStarted>): Promise<void> {
    const failed = await this.database.read((manager) =>
      manager.findBy(SourceRow, { enabled: true, status: 'failed' }),
    );
    for (const source of failed.filter(lacksRunner))
      if (traitsOf(source.config).runner === runner) this.probes.probeBehind(source, source.addedBy);
  }
}

function lacksRunner({ diagnosis }: SourceRow): boolean {
  return diagnosis?.cause === 'runner';
}
