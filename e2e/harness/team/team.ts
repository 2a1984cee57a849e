import { join } from 'node:path';
import { hasDatabase, SERVICES, type ServiceName } from '@sluice/contracts';
import { processNameOf, replaceFile } from '@sluice/runtime';
import { freePort, Nats, type Postgres, startPostgres } from '@sluice/testing';
import { natsUsers } from '../../../libs/bus/src/nats/permissions.ts';
import type { Program, Variables } from '../program.ts';
import { Member } from './member.ts';
import { RoundRobinProxy } from './proxy.ts';

/** How many of each service. One of any that is not named. */
export type Replicas = Partial<Record<ServiceName, number>>;

const REPLICAS: Replicas = { gateway: 2, auth: 2, connectors: 2 };

interface Install {
  home: string;
  spawnServer(flags: string[], env: Variables, service: ServiceName): Program;
}

/** A process for each replica, on one NATS server and one PostgreSQL database, behind a proxy. They share a home. */
export class Team {
  /** In the order of `SERVICES`, so the gateways come last. */
  members: Member[] = [];
  private proxy: RoundRobinProxy | undefined;

  private constructor(
    private readonly install: Install,
    private readonly replicas: Replicas,
    readonly nats: Nats,
    readonly postgres: Postgres,
    private readonly ports: number[],
  ) {}

  static async create(install: Install, more: Replicas = {}): Promise<Team> {
    const replicas = { ...REPLICAS, ...more };
    const postgres = await startPostgres();
    const ports = await Promise.all(Array.from({ length: replicas.gateway! }, freePort));
    return new Team(install, replicas, new Nats(natsSettings()), postgres, ports);
  }

  /** Each gateway's own address, past the proxy. */
  get gatewayUrls(): string[] {
    return this.ports.map((port) => `http://127.0.0.1:${port}`);
  }

  of(service: ServiceName): Member[] {
    return this.members.filter((member) => member.service === service);
  }

  /** Gives the proxy's URL. `flags` are for the gateways. */
  async start(env: Variables, flags: string[]): Promise<string> {
    const proxy = (this.proxy = new RoundRobinProxy(this.ports));
    await Promise.all([this.nats.start(), this.postgres.start(), proxy.start()]);
    this.members = SERVICES.flatMap((service) =>
      Array.from({ length: this.replicas[service] ?? 1 }, (_none, index) => {
        const address = ['--port', String(this.ports[index]), '--public-url', proxy.url, ...flags];
        const launch = (): Program =>
          this.install.spawnServer(service === 'gateway' ? address : [], env, service);
        return new Member(service, launch, () => this.sendCommandsToProxy());
      }),
    );
    // The registry takes in edited folders as it starts, and each gateway's set-up link replaces the last.
    const late = [this.of('registry'), ...this.of('gateway').map((gateway) => [gateway])];
    const early = this.members.filter((member) => !late.flat().includes(member));
    for (const wave of [early, ...late]) await Promise.all(wave.map((member) => member.start()));
    return proxy.url;
  }

  /** NATS and PostgreSQL keep running. */
  async stop(signal?: NodeJS.Signals): Promise<void> {
    for (const service of SERVICES.toReversed())
      await Promise.all(this.of(service).map((member) => member.stop(signal)));
    this.proxy?.stop();
  }

  /** Kills everything at once, NATS and PostgreSQL too. */
  async crash(): Promise<void> {
    const all = [...this.members, this.nats, this.postgres];
    await Promise.all(all.map((one) => one.stop('SIGKILL')));
    this.proxy?.stop();
  }

  /** Where a process of `service` finds the others. */
  settingsOf(service: ServiceName): Variables {
    return {
      NATS_URL: this.nats.url.replace('//', `//${service}:${passwordOf(service)}@`),
      ...(hasDatabase(service) && { DATABASE_URL: this.postgres.url }),
    };
  }

  /** Each gateway names itself in this file as it starts, and commands would then go to that one alone. */
  private sendCommandsToProxy(): void {
    const proxy = { url: this.proxy!.url, ...processNameOf(process.pid) };
    replaceFile(join(this.install.home, 'server.json'), JSON.stringify(proxy));
  }
}

function passwordOf(service: ServiceName): string {
  return `nats-password-of-${service}`;
}

/** Each service has its own permissions. A test that connects without a name may hear everything. */
function natsSettings(): string {
  const users = [...natsUsers(passwordOf), { user: 'test', password: 'test' }];
  return `authorization: ${JSON.stringify({ users })}\nno_auth_user: test`;
}
