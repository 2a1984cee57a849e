import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { ServiceName } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import { Actor } from './actor.ts';
import { trustedCertificate } from './certificates.ts';
import { http, type HttpOptions, type HttpReply } from './http.ts';
import { type Ended, Program, type Variables } from './program.ts';
import { type Replicas, Team } from './team/team.ts';

export type Mode = 'embedded' | 'split' | 'team';

interface ServerFile {
  url: string;
  pid: number;
  services?: Record<string, number>;
}

/** One install: a home folder, and the built command run against it. */
export class Sluice {
  url = '';
  /** The server's process and, when it is split, each service's and the broker's. */
  pids: number[] = [];
  /** Of a team, the gateway that started last. */
  server: Program | undefined;
  /** In team mode, from the first start on. */
  team: Team | undefined;
  private readonly programs: Program[] = [];
  private folder: string | undefined;

  constructor(
    readonly mode: Mode,
    private readonly env: Variables = {},
    private readonly replicas?: Replicas,
  ) {}

  /** Sluice itself creates it. */
  get home(): string {
    return join(this.userFolder, 'sluice');
  }

  get owner(): Actor {
    return new Actor(this, readFileSync(join(this.home, 'owner.token'), 'utf8').trim());
  }

  /** All that the server and every command have printed so far. */
  get printed(): string {
    return this.programs.map(({ stdout, stderr }) => stdout + stderr).join('');
  }

  /** Resolves once it is ready. Each start takes a new port. */
  async start(env: Variables = {}, flags: string[] = []): Promise<void> {
    const authorities = join(this.userFolder, 'authorities.pem');
    writeFileSync(authorities, (await trustedCertificate()).cert);
    env = { NODE_EXTRA_CA_CERTS: authorities, ...env };
    if (this.mode === 'team') return this.startTeam(env, flags);
    const server = this.spawnServer(['--port', '0', ...flags], env);
    this.server = server;
    await server.started(() => this.readServerFile()?.pid === server.child.pid);
    const { url, pid, services = {} } = this.readServerFile()!;
    this.url = url;
    this.pids = [pid, ...Object.values(services)];
  }

  async stop(signal?: NodeJS.Signals): Promise<void> {
    await (this.team ?? this.server)?.stop(signal);
  }

  /** Kills every service at once, as a power cut would. */
  async crash(): Promise<void> {
    if (this.team) return this.team.crash();
    for (const pid of this.pids.toReversed()) process.kill(pid, 'SIGKILL');
    await this.stop('SIGKILL');
  }

  spawn(args: string[], env: Variables = {}): Program {
    const program = new Program(args, { HOME: this.userFolder, SLUICE_HOME: this.home, ...env });
    this.programs.push(program);
    return program;
  }

  /** `sluice start` in this install's mode. For a team it runs one more `service`, which is no member. */
  spawnServer(flags: string[], env: Variables = {}, service: ServiceName = 'gateway'): Program {
    const how = { embedded: [], split: ['--split'], team: ['--service', service] }[this.mode];
    return this.spawn(['start', ...how, ...flags], {
      ...this.team?.settingsOf(service),
      ...this.env,
      ...env,
    });
  }

  /** Runs a command to its end. A string is split at its spaces. */
  cli(command: string | string[], env: Variables = {}): Promise<Ended> {
    return this.spawn(typeof command === 'string' ? command.split(' ') : command, env).ended();
  }

  /** The output of a command that must succeed. */
  async succeed(command: string | string[], env: Variables = {}): Promise<string> {
    const { code, stdout, stderr } = await this.cli(command, env);
    if (code !== 0) throw new Error(`sluice ${String(command)} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  http(path: string, options?: HttpOptions): Promise<HttpReply> {
    return http(new URL(path, this.url), options);
  }

  private async startTeam(env: Variables, flags: string[]): Promise<void> {
    this.team ??= await Team.create(this, this.replicas);
    this.url = await this.team.start(env, flags);
    this.server = this.team.members.at(-1)!.program;
    this.pids = this.team.members.map(({ pid }) => pid);
  }

  private get userFolder(): string {
    return (this.folder ??= temporaryFolder());
  }

  private readServerFile(): ServerFile | undefined {
    try {
      return JSON.parse(readFileSync(join(this.home, 'server.json'), 'utf8')) as ServerFile;
    } catch {
      return undefined;
    }
  }
}
