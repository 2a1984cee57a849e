import { Controller, Module, type OnModuleInit, type Type } from '@nestjs/common';
import {
  getReplicaPlace,
  type ReplicaPlace,
  replicaStarted,
  SluiceError,
  type StoringService,
} from '@sluice/contracts';
import { log, Settings } from '@sluice/runtime';
import { Bus } from '../bus.ts';
import { BusServer } from '../bus-server.ts';
import { Handles, Hears } from '../handles.ts';
import { conflictBetween, placeOf } from './place.ts';

const KEEPER = 'keeper';
const MAX_ANSWER_MS = 2000;

/**
 * For the `imports` of a service that has a database. It refuses a replica that would answer from other data than
 * those already running. Replicas that start at one moment find no one to ask, so each also announces itself once
 * it listens, and the younger of two that disagree ends.
 */
export function replicaCheck(service: StoringService): Type {
  @Controller()
  class ReplicaCheck implements OnModuleInit {
    private own!: ReplicaPlace;

    constructor(
      private readonly bus: Bus,
      private readonly server: BusServer,
      private readonly settings: Settings,
    ) {}

    async onModuleInit(): Promise<void> {
      if (!this.bus.hasReplicas) return;
      this.own = placeOf(service, this.settings);
      await this.assertAgrees(undefined);
      if (this.own.keptHome) {
        await this.assertAgrees(KEEPER);
        this.server.answerAt(KEEPER);
      }
      this.server.onceListening.push(() => this.bus.announce(replicaStarted[service], this.own));
    }

    @Handles(getReplicaPlace[service])
    place(): ReplicaPlace {
      return this.own;
    }

    @Hears(replicaStarted[service])
    meet(other: ReplicaPlace): void {
      const conflict = conflictBetween(service, this.own, other);
      if (!conflict) return;
      if (this.own.seniority < other.seniority) return this.bus.announce(replicaStarted[service], this.own);
      log.fatal(conflict);
      process.exit(1);
    }

    private async assertAgrees(to: string | undefined): Promise<void> {
      const other = await this.bus
        .request(getReplicaPlace[service], null, { to, once: true, timeoutMs: MAX_ANSWER_MS })
        .catch(() => undefined);
      const conflict = other && conflictBetween(service, this.own, other);
      if (conflict) throw new SluiceError('invalid_setting', conflict);
    }
  }

  @Module({ controllers: [ReplicaCheck] })
  class ReplicaCheckModule {}
  return ReplicaCheckModule;
}
