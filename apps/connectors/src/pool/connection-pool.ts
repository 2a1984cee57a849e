import { join } from 'node:path';
import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  type ConnectionRef,
  getSourceConfig,
  type Observation,
  type RelayReply,
  type RelayRequest,
  type SignInRef,
  SluiceError,
  type SourceHandle,
} from '@sluice/contracts';
import { ProcessGroups } from '@sluice/processes';
import { Settings } from '@sluice/runtime';
import type { CallContext, Facilities } from '../connector.ts';
import { connectorFor } from '../kinds.ts';
import { PooledSource } from './pooled-source.ts';
import { ProcessBudget } from './process-budget.ts';
import { SecretKeeper } from './secret-keeper.ts';

const LONGEST_SWEEP_PAUSE_MS = 10_000;

interface Entry {
  version: number;
  loading: Promise<PooledSource>;
  /** Set once loaded, so that a warm call waits for nothing. */
  source?: PooledSource;
}

/** Every source in use, at the newest version that anyone has asked for. */
@Injectable()
export class ConnectionPool implements OnModuleInit, OnApplicationShutdown {
  private readonly entries = new Map<string, Entry>();
  /** By source: the end of its last version's connections. */
  private readonly endings = new Map<string, Promise<unknown>>();
  private readonly facilities: Facilities;
  private readonly budget: ProcessBudget;
  private sweeper?: NodeJS.Timeout;
  private isStopping = false;

  constructor(
    private readonly bus: Bus,
    { home, dataFolder, rootKeyFile, credentials, limits, localDisabled, localUser, runner }: Settings,
  ) {
    const ownPaths = [home, dataFolder, rootKeyFile, credentials?.folder].filter(
      (path) => path !== undefined,
    );
    this.facilities = {
      limits,
      ownPaths,
      localDisabled,
      localUser,
      runner,
      instance: bus.hasReplicas ? bus.instance : undefined,
      processes: new ProcessGroups(join(home, 'run', 'sources')),
    };
    this.budget = new ProcessBudget(limits.localProcesses);
  }

  async onModuleInit(): Promise<void> {
    const { processes, limits } = this.facilities;
    await processes.endLeftovers();
    const sweep = (): void =>
      this.entries.forEach(({ source }) => source?.stopIdle(performance.now() - limits.idleMs));
    this.sweeper = setInterval(sweep, Math.min(limits.idleMs / 4, LONGEST_SWEEP_PAUSE_MS)).unref();
  }

  async onApplicationShutdown(): Promise<void> {
    this.endAll();
    await Promise.all([...this.endings.values(), this.facilities.processes.endAll()]);
  }

  /** For good. The calls under way fail with the cause. */
  endAll(): void {
    this.isStopping = true;
    clearInterval(this.sweeper);
    for (const id of this.entries.keys()) this.end(id);
  }

  relay(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    const entry = this.entries.get(request.source.id);
    if (entry?.source && entry.version >= request.source.version) {
      return entry.source.slotFor(request).call(request, context);
    }
    return this.load(request.source).then(() => this.relay(request, context));
  }

  async probe(ref: ConnectionRef): Promise<Observation> {
    const source = await this.load(ref.source);
    // It may have been retired meanwhile, and then nothing would ever end its connection.
    return this.entries.get(ref.source.id)?.source === source ? source.slotFor(ref).probe() : this.probe(ref);
  }

  async retire({ id, version }: SourceHandle): Promise<void> {
    if ((this.entries.get(id)?.version ?? Infinity) <= version) this.end(id);
    await this.endings.get(id);
  }

  async endSignIn({ sourceId, signInId }: SignInRef): Promise<void> {
    await this.entries.get(sourceId)?.source?.endSignIn(signInId);
  }

  private async load(handle: SourceHandle): Promise<PooledSource> {
    if (this.isStopping)
      throw new SluiceError('source_unavailable', 'Sluice is stopping. Try again shortly.');
    let entry = this.entries.get(handle.id);
    if (!entry || entry.version < handle.version) {
      this.end(handle.id);
      entry = { version: handle.version, loading: this.create(handle, this.endings.get(handle.id)) };
      this.entries.set(handle.id, entry);
    }
    try {
      return (entry.source = await entry.loading);
    } catch (error) {
      if (this.entries.get(handle.id) === entry) this.entries.delete(handle.id);
      throw error;
    }
  }

  private async create(handle: SourceHandle, predecessorEnded?: Promise<unknown>): Promise<PooledSource> {
    // The last version's process may own a port or a file.
    await predecessorEnded;
    const { slug, config } = await this.bus.request(getSourceConfig, handle);
    const connector = await connectorFor(config, this.facilities, new SecretKeeper(this.bus, handle, config));
    return new PooledSource(handle, slug, config, connector, this.bus, this.budget);
  }

  private end(id: string): void {
    const source = this.entries.get(id)?.source;
    this.entries.delete(id);
    if (!source) return;
    const ending = source.stop().finally(() => this.endings.get(id) === ending && this.endings.delete(id));
    this.endings.set(id, ending);
  }
}
