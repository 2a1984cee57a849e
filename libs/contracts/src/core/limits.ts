const MIB = 1024 * 1024;

/** Each limit's default, and the variable that changes it. */
export const LIMITS = {
  requestBytes: { value: 16 * MIB, variable: 'SLUICE_MAX_REQUEST_BYTES' },
  resultBytes: { value: 64 * MIB, variable: 'SLUICE_MAX_RESULT_BYTES' },
  sourceFileBytes: { value: MIB, variable: 'SLUICE_MAX_SOURCE_FILE_BYTES' },
  libraryFileBytes: { value: 8 * MIB, variable: 'SLUICE_MAX_LIBRARY_FILE_BYTES' },
  jsonDepth: { value: 128, variable: 'SLUICE_MAX_JSON_DEPTH' },
  toolsPerSource: { value: 10_000, variable: 'SLUICE_MAX_TOOLS_PER_SOURCE' },
  openApiBytes: { value: 64 * MIB, variable: 'SLUICE_MAX_OPENAPI_BYTES' },
  apiTextChars: { value: 100_000, variable: 'SLUICE_MAX_API_TEXT_CHARS' },
  callsPerMinute: { value: 6000, variable: 'SLUICE_CALLS_PER_MINUTE' },
  callsAtOnce: { value: 256, variable: 'SLUICE_CALLS_AT_ONCE' },
  openStreams: { value: 2000, variable: 'SLUICE_MAX_OPEN_STREAMS' },
  openApprovals: { value: 100, variable: 'SLUICE_MAX_OPEN_APPROVALS' },
  approvalBytes: { value: 32 * MIB, variable: 'SLUICE_MAX_APPROVAL_BYTES' },
  openProposals: { value: 10, variable: 'SLUICE_MAX_OPEN_PROPOSALS' },
  openSignIns: { value: 50, variable: 'SLUICE_MAX_OPEN_SIGN_INS' },
  localProcesses: { value: 100, variable: 'SLUICE_MAX_LOCAL_PROCESSES' },
  searchesAtOnce: { value: 8, variable: 'SLUICE_SEARCHES_AT_ONCE' },
  idleMs: { value: 600_000, variable: 'SLUICE_IDLE_MS' },
  drainMs: { value: 20_000, variable: 'SLUICE_DRAIN_MS' },
  oauthRequestsPerAddress: { value: 200, variable: 'SLUICE_OAUTH_REQUESTS_PER_ADDRESS' },
  refreshesPerClient: { value: 100, variable: 'SLUICE_REFRESHES_PER_CLIENT' },
  signInsPerAccount: { value: 10, variable: 'SLUICE_FAILED_SIGN_INS_PER_ACCOUNT' },
  signInsPerAddress: { value: 50, variable: 'SLUICE_FAILED_SIGN_INS_PER_ADDRESS' },
} as const;

export type LimitName = keyof typeof LIMITS;
export type Limits = Record<LimitName, number>;

/** How a refusal names a limit: `6000 (SLUICE_CALLS_PER_MINUTE)`. */
export function describeLimit(name: LimitName, value: number): string {
  return `${value} (${LIMITS[name].variable})`;
}
