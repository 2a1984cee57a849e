import type { LimitName } from '@sluice/contracts';

export type Meanings = Record<string, [fallback: string, meaning: string]>;

export const OF_THE_SERVER: Meanings = {
  SLUICE_HOME: ['`~/.sluice`', 'All state. Sluice sets its mode to 0700.'],
  SLUICE_ROOT_KEY: [
    'none',
    'The root key: at least 32 random characters, or a [list of keys](../backup.md#a-root-key-that-you-supply).',
  ],
  SLUICE_ROOT_KEY_FILE: [
    '`root.key` in the home',
    'A file with the same. The default one is generated on the first start.',
  ],
  DATABASE_URL: [
    '`data` in the home',
    '`sqlite:FOLDER`, or a [PostgreSQL](../configuration.md#postgresql) database.',
  ],
  NATS_URL: ['none', 'For `--service`: `nats://user:password@host:4222`, or `tls://…`.'],
  NATS_CA_FILE: ['none', "The private authority of that server's certificate. With it, TLS is required."],
  SLUICE_CREDENTIALS: [
    'none',
    "This service's folder from [`sluice provision`](../deployment.md#your-own-nats-and-postgresql). `DATABASE_URL`, and a password in `NATS_URL`, come first.",
  ],
  SLUICE_LOCAL_USER: [
    "Sluice's own",
    '`UID:GID` of local processes. It needs Linux, `setpriv`, GNU `env`, and the capabilities `SETUID`, `SETGID` and `KILL`.',
  ],
  SLUICE_TRUSTED_PROXIES: [
    'none',
    'The addresses or networks, separated by commas, whose `X-Forwarded-For` names the caller.',
  ],
  SLUICE_LOCAL_PROCESSES: [
    '`on`',
    'With `off`, no source starts a process, and each that would has the status `local_disabled`.',
  ],
  SLUICE_RUNNER: [
    '`main`',
    'The [runner](../replicas.md#runners) whose local processes and folders these connectors serve.',
  ],
  SLUICE_INSTANCE: ['`main`', "This instance's name."],
  SLUICE_FOLDER_KEEPER: [
    '`main`',
    'The instance whose registry keeps the [source folders](../source-folders.md).',
  ],
  NODE_EXTRA_CA_CERTS: ['none', 'Private certificate authorities of your sources.'],
  SLUICE_LOG_LEVEL: ['`info`', '`debug`, `info`, `warn` or `error`. See [monitoring](../monitoring.md).'],
  SLUICE_METRICS_TOKEN: ['none', 'Opens `/metrics` for every workspace.'],
  OTEL_EXPORTER_OTLP_ENDPOINT: ['none', 'The collector to which traces go.'],
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: ['none', 'The same, with the whole path.'],
};

export const OF_COMMANDS: Meanings = {
  SLUICE_URL: [
    "the home's server",
    'Calls this server. One from another home needs `SLUICE_TOKEN`: the stored token is never sent there. It must be `https://` unless it is on loopback.',
  ],
  SLUICE_TOKEN: [
    'the stored token',
    "Acts with this token, such as an agent's key, and by default in its workspace.",
  ],
  SLUICE_PROFILE: [
    "the workspace's default",
    'Acts under this [profile](../sign-ins.md#profiles), unless `--profile` names one.',
  ],
  SLUICE_KEY: ['none', "The agent's key for `sluice mcp serve`."],
  SLUICE_HOME_URL: [
    'none',
    "For commands that run in auth's home: the gateway's address, where that has another home.",
  ],
  SLUICE_SET_ASIDE: ['`set-aside` in the home', 'The folder in which `restore` keeps the state from before.'],
};

export const OF_LIMITS: Record<LimitName, string> = {
  requestBytes: "A request's body.",
  resultBytes: "A source's result.",
  sourceFileBytes: 'A config file, a guide or an icon.',
  jsonDepth: 'JSON nesting.',
  toolsPerSource: "A source's tools.",
  openApiBytes: 'An OpenAPI document, with all that it refers to.',
  apiTextChars: "An API's text in one result. The agent reads on from there.",
  callsPerMinute: "An agent's calls in any minute, over [all gateways](../replicas.md#rate-limits).",
  callsAtOnce: "An agent's running calls, over all gateways.",
  openStreams: "An agent's open GET and `subscriptions/listen` streams, over all gateways.",
  openApprovals: "An agent's held calls that can still run.",
  approvalBytes: 'The arguments of those calls, together.',
  openSignIns: "A person's unfinished sign-ins to sources. Each ends after ten minutes.",
  openProposals: "An agent's or member's proposed sources that wait for trust.",
  localProcesses: 'Running local processes. The longest idle gives way.',
  searchesAtOnce: 'Running `glob` and `grep` calls. Others wait, within their tool timeout.',
  signInsPerAccount: 'Wrong passwords for one name in 15 minutes.',
  signInsPerAddress: 'Wrong passwords from one address in 15 minutes.',
  oauthRequestsPerAddress:
    'From one address in 15 minutes, each: client registrations, authorization requests, metadata documents to fetch, single sign-on steps.',
  refreshesPerClient: "One connected client's refreshes in 15 minutes.",
  drainMs: 'How long a service that [stops](../replicas.md#draining) waits for its work.',
  idleMs: 'How long an unused process or connection is kept.',
  libraryFileBytes: 'A library file.',
};
