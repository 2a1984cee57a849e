import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, realpathSync, writeFileSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { onCleanUp, temporaryFolder } from './clean-up.ts';
import { eventually } from './eventually.ts';
import { freePort } from './ports.ts';
import { describeNeeding, findProgram } from './programs.ts';

const DEBIAN = '/usr/lib/postgresql';
export const INITDB = findProgram(
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : []).map((version) => `${DEBIAN}/${version}/bin/initdb`),
  'initdb',
);
// PostgreSQL refuses to run as root.
const USER = userInfo().uid === 0 ? { uid: 65_534, gid: 65_534 } : undefined;
const PASSWORD = 'elephant-password';
const SETTINGS = [
  'listen_addresses=127.0.0.1',
  'unix_socket_directories=',
  'shared_buffers=16MB',
  'dynamic_shared_memory_type=mmap',
  // What the system has taken survives the end of a process, which is all that a test can bring about.
  'fsync=off',
];

export const describeWithPostgres = describeNeeding(
  INITDB,
  'PostgreSQL 15 or later. Install it: apt install postgresql, or brew install postgresql',
);

/** A server on loopback with one empty database, whose owner is no superuser and whose locale is English. */
export class Postgres {
  readonly password = PASSWORD;
  private server: ChildProcess | undefined;
  private exited: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    readonly port: number,
    private readonly settings: string[] = [],
  ) {}

  get url(): string {
    return `postgres://sluice:${PASSWORD}@127.0.0.1:${this.port}/sluice`;
  }

  /** Resolves once it takes queries. It keeps its port and data across restarts. */
  async start(): Promise<void> {
    await eventually(async () => {
      // After a SIGKILL it refuses to start until the last of its old processes has ended.
      if (!this.isRunning) this.launch();
      await this.query('SELECT 1');
    }, 60_000);
  }

  /** SIGINT is an orderly stop. SIGQUIT and SIGKILL are crashes, after which it recovers from its log. */
  async stop(signal: NodeJS.Signals = 'SIGINT'): Promise<void> {
    this.server?.kill(signal);
    await this.exited;
  }

  /** As the database's owner. */
  async connect(): Promise<pg.Client> {
    const client = new pg.Client(this.url).on('error', () => {});
    await client.connect();
    return client;
  }

  async query<Row extends object>(sql: string, parameters?: unknown[]): Promise<Row[]> {
    const client = await this.connect();
    return (await client.query<Row>(sql, parameters).finally(() => client.end())).rows;
  }

  /** Runs a statement a line as the superuser, for which the server must stop a moment. */
  async administer(sql: string): Promise<void> {
    await this.stop();
    await run('postgres', ['--single', '-F', '-c', 'exit_on_error=on', '-D', this.folder, 'sluice'], sql);
    await this.start();
  }

  private get isRunning(): boolean {
    return this.server?.exitCode === null && this.server.signalCode === null;
  }

  private launch(): void {
    const settings = [...SETTINGS, ...this.settings].flatMap((one) => ['-c', one]);
    const flags = ['-D', this.folder, '-p', String(this.port), ...settings];
    this.server = spawn(program('postgres'), flags, { ...USER, cwd: '/', stdio: 'ignore' });
    this.exited = once(this.server, 'exit');
  }
}

/** With a certificate, it also offers TLS. `settings` override the ones above. */
export async function startPostgres(
  tls?: { cert: string; key: string },
  settings?: string[],
): Promise<Postgres> {
  const folder = temporaryFolder();
  await promisify(execFile)('cp', ['-pR', `${await pristineCluster()}/.`, folder]);
  if (tls) {
    for (const [name, text] of Object.entries({ 'server.crt': tls.cert, 'server.key': tls.key })) {
      writeFileSync(join(folder, name), text, { mode: 0o600 });
      if (USER) chownSync(join(folder, name), USER.uid, USER.gid);
    }
    writeFileSync(join(folder, 'postgresql.auto.conf'), 'ssl = on\n');
  }
  const postgres = new Postgres(folder, await freePort(), settings);
  onCleanUp(() => postgres.stop('SIGQUIT'));
  await postgres.start();
  return postgres;
}

function program(name: string): string {
  return join(dirname(realpathSync(INITDB!)), name);
}

async function run(name: string, flags: string[], input: string = ''): Promise<string> {
  const running = promisify(execFile)(program(name), flags, { ...USER, cwd: '/' });
  running.child.stdin!.on('error', () => {}).end(input);
  return (await running).stdout;
}

/** Made once on a machine, since a copy takes a tenth of the time. */
async function pristineCluster(): Promise<string> {
  const [version] = /\d+/.exec(await run('postgres', ['--version']))!;
  const cluster = join(tmpdir(), `sluice-postgres-${version}-${userInfo().uid}`);
  if (existsSync(cluster)) return cluster;
  const draft = mkdtempSync(`${cluster}-`);
  if (USER) chownSync(draft, USER.uid, USER.gid);
  const locale = ['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en-US'];
  await run('initdb', ['-D', draft, '--no-sync', '--wal-segsize=1', ...locale]);
  writeFileSync(join(draft, 'pg_hba.conf'), 'host all all 127.0.0.1/32 scram-sha-256\n');
  const setUp = `CREATE ROLE sluice LOGIN CREATEDB PASSWORD '${PASSWORD}'\nCREATE DATABASE sluice OWNER sluice\n`;
  await run('postgres', ['--single', '-F', '-D', draft, 'postgres'], setUp);
  // Another test may have been quicker.
  await rename(draft, cluster).catch(() => rm(draft, { recursive: true }));
  return cluster;
}
