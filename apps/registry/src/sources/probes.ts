import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  libraryListing,
  type Observation,
  probeSource,
  runnerAbsent,
  type SluiceError,
  type SourceHandle,
  traitsOf,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log, Settings } from '@sluice/runtime';
import { Placements } from '../placement/placements.ts';
import { adviseSignIn } from '../sign-ins/advise-sign-in.ts';
import { findState, SignInStateRow } from '../sign-ins/sign-in-state.row.ts';
import { RegistryRevision } from '../storage/registry-revision.ts';
import { observeListing } from './listings/save-listing.ts';
import { handleOf, SourceRow } from './source.row.ts';
import { isTrusted } from './trust.ts';

/** Time for connectors to end a hung process and answer, after the source's own has run out. */
const GRACE_MS = 10_000;
const BACKGROUND_ATTEMPTS = 30;

/** Keeps each source's status and listing as connectors last observed them. */
@Injectable()
export class Probes implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly revision: RegistryRevision,
    private readonly bus: Bus,
    private readonly settings: Settings,
    private readonly placements: Placements,
  ) {}

  /** Takes up the probes that a stop cut short, and those that a change of settings or of runners may call for. */
  async onApplicationBootstrap(): Promise<void> {
    for (const source of await this.database.read((manager) =>
      manager.findBy(SourceRow, { enabled: true }),
    )) {
      const isOff = this.settings.localDisabled && traitsOf(source.config).isProcess;
      const wasOff = source.status === 'local_disabled' || source.diagnosis?.cause === 'runner';
      if (isOff || wasOff || source.status === 'untested') this.probeBehind(source, source.addedBy);
    }
  }

  async probe(row: SourceRow, personId: string, signInId?: string): Promise<void> {
    const source = handleOf(row);
    if (row.config.type === 'library') {
      if (isTrusted(row)) await this.record(source, { status: 'connected', listing: libraryListing() });
      return;
    }
    const timeoutMs = row.config.startupTimeoutMs + GRACE_MS;
    try {
      if (signInId) await this.track(row, signInId);
      const ref = { source, personId, signInId };
      const { host, absentRunner } = this.bus.hasReplicas ? await this.placements.place(row, ref) : {};
      const observation = absentRunner
        ? runnerAbsent(absentRunner)
        : await this.bus.request(probeSource, ref, { to: host, timeoutMs });
      await this.record(source, observation, signInId);
    } catch (error) {
      // Connectors got no config for it. The source stays untested, and its view says why.
      if ((error as SluiceError).code !== 'source_untrusted') throw error;
    }
  }

  /** Probes without making anyone wait, and bears with connectors that are still starting. */
  probeBehind(source: SourceRow, personId: string, attempts: number = BACKGROUND_ATTEMPTS): void {
    this.probe(source, personId).catch(async (error: SluiceError) => {
      if (error.code !== 'service_unavailable' || attempts === 1) {
        return log.warn({ source: source.slug, cause: error.message }, 'a source was not tested');
      }
      await sleep(1000, undefined, { ref: false });
      this.probeBehind(source, personId, attempts - 1);
    });
  }

  record(
    { workspace, id, version }: SourceHandle,
    observation: Observation,
    signInId?: string,
  ): Promise<void> {
    const { status, stderrTail = null, listing } = observation;
    return this.revision.change(async (manager) => {
      const source = await manager.findOneBy(SourceRow, { workspace, id, version });
      const state = await findState(manager, id, signInId);
      if (!source || (signInId && !state)) return;
      if (listing) await observeListing(manager, source, listing, signInId);
      const diagnosis = adviseSignIn(observation.diagnosis ?? null, source, !!state);
      const seen = { status, diagnosis, observedAt: new Date().toISOString() };
      const challenge = diagnosis?.challenge || state?.challenge;
      if (state) await manager.update(SignInStateRow, { sourceId: id, signInId }, { ...seen, challenge });
      else await manager.update(SourceRow, { id }, { ...seen, stderrTail });
    });
  }

  private async track({ workspace, id: sourceId }: SourceRow, signInId: string): Promise<void> {
    const state = { workspace, sourceId, signInId, status: 'untested' } as const;
    await this.database.write((manager) =>
      manager.createQueryBuilder().insert().into(SignInStateRow).values(state).orIgnore().execute(),
    );
  }
}
