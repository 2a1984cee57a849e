import {
  destinationOf,
  sampleAddress,
  secretNamesOf,
  type Secrets,
  SourceConfig,
  type SourceDetail,
} from '@sluice/contracts';
import type { Kind } from '../kinds.ts';

/** A source as it stands in a form. Its config has the right shape, but may not be valid yet. */
export interface Draft {
  config: SourceConfig;
  typed: Secrets;
}

const SAMPLE_URL = 'https://example.com';
const COMMON = SourceConfig.parse({ type: 'library' });
const REMOTE = { authType: 'none', allowPrivateNetworkHttp: false } as const;

export const BLANK_CONFIGS: Record<Kind, SourceConfig> = {
  remote: { ...COMMON, type: 'mcp', mcp: { ...REMOTE, transport: 'http', url: '', headers: {} } },
  process: { ...COMMON, type: 'mcp', mcp: { transport: 'stdio', command: '', args: [], env: {} } },
  api: { ...COMMON, type: 'api', api: { ...REMOTE, baseUrl: '', defaultHeaders: {} } },
  local: { ...COMMON, type: 'local', local: { path: '' } },
  library: COMMON,
};

/** The secrets that have to be typed: all, but for those that `saved` holds for the same address or command. */
export function secretsToType(config: SourceConfig, saved?: SourceDetail): string[] {
  const whole = withAnAddress(config);
  const isSamePlace = saved && destinationOf(whole) === destinationOf(saved.config);
  const stored = isSamePlace
    ? secretNamesOf(saved.config).filter((name) => !saved.missingSecrets.includes(name))
    : [];
  return secretNamesOf(whole).filter((name) => !stored.includes(name));
}

/** Leaves out what was typed for a choice that was then given up. */
export function requestOf({ config, typed }: Draft): { config: SourceConfig; secrets: Secrets } {
  const names = secretsToType(config);
  return {
    config,
    secrets: Object.fromEntries(
      Object.entries(typed).filter(([name, value]) => value && names.includes(name)),
    ),
  };
}

/** Stands in for an address that is still being typed. */
function withAnAddress(config: SourceConfig): SourceConfig {
  const parsable = (url: string): string => (URL.canParse(sampleAddress(url)) ? url : SAMPLE_URL);
  if (config.type === 'api')
    return { ...config, api: { ...config.api, baseUrl: parsable(config.api.baseUrl) } };
  if (config.type !== 'mcp' || config.mcp.transport === 'stdio') return config;
  return { ...config, mcp: { ...config.mcp, url: parsable(config.mcp.url) } };
}
