import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import {
  eventually,
  findProgram,
  freePort,
  onCleanUp,
  type Postgres,
  startPostgres,
  temporaryFolder,
} from '@sluice/testing';
import { Program, type Variables } from '../program.ts';
import { type Container, readContainers } from './model.ts';

/** Only root can stand in for the image's launcher, which has capabilities of its own. */
export const CAN_CHANGE_USER = userInfo().uid === 0;

const SHARED_PORTS = ['4222', '7420', '7421'];
const HEALTH_PORT = '7429';
const CHECK_PAUSE_MS = 500;
const MAX_START_MS = 180_000;

/**
 * Runs the commands, variables, health checks and start order of docker-compose.yml as processes. Each container
 * has a folder as its root, with links to its volumes, and free ports on loopback in place of its own.
 */
export class Compose {
  postgres: Postgres | undefined;
  private readonly folder = temporaryFolder();
  private readonly ports = new Map<string, number>();
  private readonly started = new Map<string, Promise<void>>();
  private readonly programs = new Map<string, Program>();
  private readonly stops: (() => Promise<unknown>)[] = [];
  private containers: Record<string, Container> = {};

  urlOf(publishedPort: number): string {
    return `http://localhost:${this.ports.get(String(publishedPort))}`;
  }

  /** Where the file at `path` in a container really is. */
  pathIn(name: string, path: string): string {
    return join(this.folder, 'roots', name, path);
  }

  logsOf(name: string): string {
    const { stdout, stderr } = this.programs.get(name)!;
    return stdout + stderr;
  }

  /** Starts the named containers and all that they depend on, or else every one of these profiles. */
  async up(profiles: string[] = [], ...names: string[]): Promise<void> {
    const active = Object.keys(await readContainers(profiles));
    this.containers = await readContainers(['*']);
    for (const port of [...SHARED_PORTS, ...Object.keys(this.containers)])
      if (!this.ports.has(port)) this.ports.set(port, await freePort());
    if (active.includes('postgres')) this.postgres ??= await startPostgres();

    const start = (name: string): Promise<void> => {
      const needed = Object.keys(this.containers[name]!.depends_on ?? {}).filter((each) =>
        active.includes(each),
      );
      if (!this.started.has(name))
        this.started.set(
          name,
          Promise.all(needed.map(start)).then(() => this.start(name)),
        );
      return this.started.get(name)!;
    };
    await Promise.all((names.length > 0 ? names : active).map(start));
  }

  /** The volumes stay. */
  async down(): Promise<void> {
    for (const stop of this.stops.splice(0).reverse()) await stop();
    this.started.clear();
  }

  /** As `docker compose run`, for a command that must succeed. */
  async run(name: string, ...command: string[]): Promise<string> {
    const { code, stdout, stderr } = await this.spawn(name, command).ended();
    if (code !== 0) throw new Error(`${name} exited with ${code}:\n${stdout}${stderr}`);
    return stdout;
  }

  private async start(name: string): Promise<void> {
    const { entrypoint, command, healthcheck } = this.containers[name]!;
    if (!healthcheck) return this.run(name, ...command!).then(() => {});
    if (name === 'postgres') await this.initializePostgres();
    else if (entrypoint?.[0] === 'nats-server') this.spawnNats(name, command!);
    else this.spawn(name, command!);

    const [, check, ...args] = healthcheck.test.map((word) => this.translate(name, word));
    const program = this.programs.get(name);
    await eventually(async () => {
      await sleep(CHECK_PAUSE_MS);
      if (program?.running !== false) await promisify(execFile)(check!, args);
    }, MAX_START_MS);
    if (program?.running === false) throw new Error(`${name} ended:\n${this.logsOf(name)}`);
  }

  private spawn(name: string, command: string[]): Program {
    this.mount(name);
    const { entrypoint, environment = {} } = this.containers[name]!;
    const env: Variables = Object.fromEntries(
      Object.entries(environment).map(([variable, value]) => [variable, this.translate(name, value)]),
    );
    if (!CAN_CHANGE_USER) delete env.SLUICE_LOCAL_USER;
    const launcher = entrypoint && CAN_CHANGE_USER ? ['setpriv', ...entrypoint.slice(1, -1)] : [];
    const program = new Program(
      command.map((word) => this.translate(name, word)),
      env,
      launcher,
    );
    this.programs.set(name, program);
    this.stops.push(() => program.stop());
    return program;
  }

  private spawnNats(name: string, command: string[]): void {
    this.mount(name);
    const args = [...command.map((word) => this.translate(name, word)), '--addr', '127.0.0.1'];
    const server = spawn(findProgram('nats-server')!, args, { stdio: 'ignore' });
    const exited = once(server, 'exit');
    const stop = async (): Promise<unknown> => server.kill() && exited;
    this.stops.push(stop);
    onCleanUp(stop);
  }

  /** What the PostgreSQL image does on its first start. */
  private async initializePostgres(): Promise<void> {
    if (!this.mount('postgres')) return;
    const scripts = this.pathIn('postgres', '/docker-entrypoint-initdb.d');
    const passwordFile = this.pathIn(
      'postgres',
      this.containers.postgres!.environment!.POSTGRES_PASSWORD_FILE!,
    );
    const statements = [
      `CREATE ROLE postgres SUPERUSER LOGIN PASSWORD '${readFileSync(passwordFile, 'utf8').trim()}'`,
      ...readdirSync(scripts)
        .filter((file) => file.endsWith('.sql'))
        .map((file) => readFileSync(join(scripts, file), 'utf8')),
    ];
    await this.postgres!.administer(statements.join('\n'));
  }

  /** False if that was done before. */
  private mount(name: string): boolean {
    if (existsSync(this.pathIn(name, '/'))) return false;
    mkdirSync(this.pathIn(name, '/'), { recursive: true });
    for (const { source, target } of this.containers[name]!.volumes ?? []) {
      if (!source) continue;
      const volume = join(this.folder, 'volumes', source);
      for (const folder of [volume, dirname(this.pathIn(name, target))])
        mkdirSync(folder, { recursive: true });
      symlinkSync(volume, this.pathIn(name, target));
    }
    return true;
  }

  private translate(name: string, text: string): string {
    const [, scheme = '', path] = /^(sqlite:)?(\/.*)$/.exec(text) ?? [];
    if (path) return scheme + this.pathIn(name, path);
    if (text === '0.0.0.0') return '127.0.0.1';
    return text
      .replace(/\b(nats|postgres):(?=\d)/, '127.0.0.1:')
      .replace(/\b\d{4}\b/, (port) =>
        String(port === '5432' ? this.postgres!.port : this.ports.get(port === HEALTH_PORT ? name : port)),
      );
  }
}
