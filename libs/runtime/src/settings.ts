import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { DEFAULT_RUNNER, type LimitName, LIMITS, type Limits, Slug, SluiceError } from '@sluice/contracts';
import ipaddr from 'ipaddr.js';
import { type Credentials, readCredentials } from './credentials.ts';
import { isPostgresUrl, readDatabaseUrl } from './database-url.ts';

/** Where the gateway listens, and the address under which others know it. */
export interface Address {
  host: string;
  port: number;
  publicUrl?: string;
}

export interface OsUser {
  uid: number;
  gid: number;
}

/** What the operator chose. Each service reads only its own part. */
export class Settings {
  readonly home: string;
  readonly limits: Limits;
  readonly credentials: Credentials | undefined;
  /** The URL of the PostgreSQL database, with its password, or else `dataFolder`. */
  readonly database: string;
  /** The folder of the SQLite files. */
  readonly dataFolder: string;
  /** Where a restore puts the state from before. */
  readonly setAsideFolder: string;
  readonly rootKey: string | undefined;
  readonly rootKeyFile: string | undefined;
  /** The addresses or networks whose X-Forwarded-For header is believed. */
  readonly trustedProxies: string[];
  /** Whether this instance is the registry that keeps the source folders. */
  readonly keepsFolders: boolean;
  /** The name under which these connectors run local processes and read folders. */
  readonly runner: string;
  /** No source may start a local process. */
  readonly localDisabled: boolean;
  /** Whom local processes run as, if not Sluice's own user. */
  readonly localUser: OsUser | undefined;
  readonly logLevel: string;
  /** Opens `/metrics` for all workspaces. */
  readonly metricsToken: string | undefined;
  readonly exportsTraces: boolean;

  constructor(
    readonly address: Address,
    env: NodeJS.ProcessEnv,
  ) {
    this.home = homeFolder(env);
    this.limits = readLimits(env);
    this.credentials = env.SLUICE_CREDENTIALS ? readCredentials(resolve(env.SLUICE_CREDENTIALS)) : undefined;
    const databaseUrl = env.DATABASE_URL || this.credentials?.databaseUrl;
    this.database = databaseUrl ? readDatabaseUrl(databaseUrl) : join(this.home, 'data');
    this.dataFolder = isPostgresUrl(this.database) ? join(this.home, 'data') : this.database;
    this.setAsideFolder = resolve(env.SLUICE_SET_ASIDE || join(this.home, 'set-aside'));
    this.rootKey = env.SLUICE_ROOT_KEY || undefined;
    this.rootKeyFile = env.SLUICE_ROOT_KEY_FILE || undefined;
    this.trustedProxies = readProxies(env.SLUICE_TRUSTED_PROXIES);
    this.keepsFolders = (env.SLUICE_INSTANCE || 'main') === (env.SLUICE_FOLDER_KEEPER || 'main');
    this.logLevel = readLogLevel(env.SLUICE_LOG_LEVEL || 'info');
    this.metricsToken = env.SLUICE_METRICS_TOKEN || undefined;
    this.exportsTraces = !!(env.OTEL_EXPORTER_OTLP_ENDPOINT || env.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT);
    this.runner = readRunner(env.SLUICE_RUNNER || DEFAULT_RUNNER);
    this.localUser = env.SLUICE_LOCAL_USER ? readUser(env.SLUICE_LOCAL_USER) : undefined;
    this.localDisabled = isOff('SLUICE_LOCAL_PROCESSES', env);
  }
}

export function homeFolder(env: NodeJS.ProcessEnv): string {
  return resolve(env.SLUICE_HOME || join(homedir(), '.sluice'));
}

export function workspacesFolder(home: string): string {
  return join(home, 'workspaces');
}

/** Auth keeps the owner's token here, for the CLI on the same machine. */
export function ownerTokenFile(home: string): string {
  return join(home, 'owner.token');
}

function readLimits(env: NodeJS.ProcessEnv): Limits {
  const limits = {} as Limits;
  for (const [name, { value, variable }] of Object.entries(LIMITS)) {
    const text = env[variable];
    if (text && !/^[1-9]\d{0,14}$/.test(text)) {
      throw new SluiceError('invalid_setting', `${variable} must be a whole number above 0, not "${text}".`);
    }
    limits[name as LimitName] = text ? Number(text) : value;
  }
  return limits;
}

function readRunner(name: string): string {
  if (Slug.safeParse(name).success) return name;
  throw new SluiceError(
    'invalid_setting',
    `SLUICE_RUNNER takes up to 64 lower-case letters, digits and hyphens, not "${name}".`,
  );
}

function readUser(text: string): OsUser {
  const [, uid, gid] = /^([1-9]\d{0,8}):([1-9]\d{0,8})$/.exec(text) ?? [];
  if (uid && gid) return { uid: Number(uid), gid: Number(gid) };
  throw new SluiceError(
    'invalid_setting',
    `SLUICE_LOCAL_USER must be a user id and a group id above 0, such as 1001:1001, not "${text}".`,
  );
}

function isOff(variable: string, env: NodeJS.ProcessEnv): boolean {
  const text = env[variable] || 'on';
  if (/^(on|true|1)$/i.test(text)) return false;
  if (/^(off|false|0)$/i.test(text)) return true;
  throw new SluiceError('invalid_setting', `${variable} must be on or off, not "${text}".`);
}

function readLogLevel(text: string): string {
  if (/^(debug|info|warn|error)$/i.test(text)) return text.toLowerCase();
  throw new SluiceError(
    'invalid_setting',
    `SLUICE_LOG_LEVEL must be debug, info, warn or error, not "${text}".`,
  );
}

function readProxies(list: string = ''): string[] {
  const proxies = list.split(/[\s,]+/).filter(Boolean);
  const bad = proxies.find((proxy) => !ipaddr.isValid(proxy) && !ipaddr.isValidCIDR(proxy));
  if (!bad) return proxies;
  throw new SluiceError(
    'invalid_setting',
    `SLUICE_TRUSTED_PROXIES lists IP addresses or networks, such as 10.0.0.0/8, not "${bad}".`,
  );
}
