import {
  type ApiBlock,
  type ConfigValue,
  literalsIn,
  type LocalMcp,
  mapJsonStrings,
  type OAuthSettings,
  type RemoteMcp,
  type SourceConfig,
  type TestEndpoint,
} from '@sluice/contracts';

const STANDARD_HEADERS = /^(accept(-language|-encoding|-charset)?|content-type|user-agent|cache-control)$/i;
export const SECRET_WORD = /key|token|secret|password|passwd|^authorization$|^cookie$/i;
export const WELL_KNOWN_TOKEN =
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abpr]-|sk-(ant|proj)-|sk_live_)[\w-]{16}/;
const USER_INFO = /(https?)?:\/\/([^/?#\s]*)@/gi;
/** The colon of a reference does not start the password. */
const PASSWORD_COLON = /(?<!\$\{secret):/;
const QUERY_PARAMETER = /([?&]([^=&#?\s]+)=)([^&#\s]+)/g;
const NAMED_VALUE = /^(-{0,2}([\w.-]+)(?:=|:\s*(?!\/\/)))(.+)$/s;
const AUTH_SCHEME = /^(bearer|basic|token|bot|api-?key) +$/i;
const TOKEN_TEMPLATE = /^(\w+ )?\{\{token\}\}$/;
const LONGEST_USER_NAME = 15;

/** Gets a value that may be a secret with the name that it goes by, and returns what stands in its place. */
export type Replace = (name: string, value: string) => string;

/**
 * Passes each value that may be a secret through `replace`. What `previous` holds in the same place has been
 * through already, and stays.
 */
export function mapCandidates(config: SourceConfig, replace: Replace, previous?: SourceConfig): SourceConfig {
  if (config.type === 'local' || config.type === 'library') return config;
  if (config.type === 'api') {
    return {
      ...config,
      api: inApi(config.api, replace, previous?.type === 'api' ? previous.api : undefined),
    };
  }
  const { mcp } = config;
  const before = previous?.type === 'mcp' ? previous.mcp : undefined;
  const mapped =
    mcp.transport === 'stdio'
      ? inLocal(mcp, replace, before?.transport === 'stdio' ? before : undefined)
      : inRemote(mcp, replace, before?.transport === 'stdio' ? undefined : before);
  return { ...config, mcp: mapped };
}

/** The parts of `value` that could be a secret: not its references, nor the scheme or punctuation around them. */
export function exposedPartsOf(value: string): string[] {
  const literals = literalsIn(value);
  if (literals.length === 1) return value === '' ? [] : literals;
  return literals.filter((text) => /[\p{L}\p{N}]/u.test(text) && !AUTH_SCHEME.test(text));
}

/** Passes the passwords and keys of the URLs in `text` through `replace`. */
export function inUrls(text: string, replace: Replace): string {
  return text
    .replace(USER_INFO, (_match, web: string | undefined, info: string) => {
      const colon = info.search(PASSWORD_COLON);
      const [user, password] = colon < 0 ? [info, ''] : [info.slice(0, colon), info.slice(colon + 1)];
      // Many services take a token as the user name, with no password or a dummy one.
      const isToken = user.length > LONGEST_USER_NAME || (web !== undefined && password === '');
      const rest = colon < 0 ? '' : `:${replace('password', password)}`;
      return `${web ?? ''}://${isToken ? replace('url_token', user) : user}${rest}@`;
    })
    .replace(QUERY_PARAMETER, (match, lead: string, name: string, value: string) =>
      SECRET_WORD.test(name) ? lead + replace(name, value) : match,
    );
}

function inRemote(mcp: RemoteMcp, replace: Replace, before?: RemoteMcp): RemoteMcp {
  return {
    ...mcp,
    url: mcp.url === before?.url ? mcp.url : inUrls(mcp.url, replace),
    headers: inHeaders(mcp.headers, replace, before?.headers),
    ...(mcp.oauth && { oauth: inOAuth(mcp.oauth, replace) }),
  };
}

function inApi(api: ApiBlock, replace: Replace, before?: ApiBlock): ApiBlock {
  const { baseUrl, openapi, oauth, googleOAuthClientSecret: googleSecret, testEndpoint, renewEndpoint } = api;
  return {
    ...api,
    baseUrl: baseUrl === before?.baseUrl ? baseUrl : inUrls(baseUrl, replace),
    defaultHeaders: inHeaders(api.defaultHeaders, replace, before?.defaultHeaders),
    ...(openapi && { openapi: inUrls(openapi, replace) }),
    ...(oauth && { oauth: inOAuth(oauth, replace) }),
    ...(googleSecret && { googleOAuthClientSecret: replace('googleOAuthClientSecret', googleSecret) }),
    ...(testEndpoint && { testEndpoint: inEndpoint(testEndpoint, replace, before?.testEndpoint) }),
    ...(renewEndpoint && { renewEndpoint: inEndpoint(renewEndpoint, replace, before?.renewEndpoint) }),
  };
}

function inOAuth(oauth: OAuthSettings, replace: Replace): OAuthSettings {
  return oauth.clientSecret ? { ...oauth, clientSecret: replace('clientSecret', oauth.clientSecret) } : oauth;
}

function inEndpoint<Endpoint extends TestEndpoint>(
  endpoint: Endpoint,
  replace: Replace,
  before?: Endpoint,
): Endpoint {
  const { path, headers, body } = endpoint;
  const unlessTemplate: Replace = (name, value) =>
    TOKEN_TEMPLATE.test(value) ? value : replace(name, value);
  const inField = (value: string, name?: string): string => {
    // A body that is one string is a form.
    if (name === undefined) return inUrls(`?${value}`, unlessTemplate).slice(1);
    return SECRET_WORD.test(name) ? unlessTemplate(name, value) : value;
  };
  return {
    ...endpoint,
    path: inUrls(path, unlessTemplate),
    ...(headers && { headers: inHeaders(headers, unlessTemplate, before?.headers) }),
    ...(body !== undefined && { body: mapJsonStrings(body, inField) }),
  };
}

function inHeaders(
  headers: Record<string, ConfigValue>,
  replace: Replace,
  before?: Record<string, ConfigValue>,
): Record<string, ConfigValue> {
  return inValues(
    headers,
    (name, value) => (STANDARD_HEADERS.test(name) ? value : replace(name, value)),
    before,
  );
}

function inLocal(mcp: LocalMcp, replace: Replace, before?: LocalMcp): LocalMcp {
  const env = inValues(mcp.env, replace, before?.env);
  const args = mcp.args.map((argument, index) => {
    const lead = mcp.args[index - 1];
    if (argument === before?.args[index] && lead === before.args[index - 1]) return argument;
    const option = /^--?([\w.-]+)$/.exec(lead ?? '')?.[1];
    const isSecretOption = option && SECRET_WORD.test(option) && !argument.startsWith('--');
    return isSecretOption ? replace(option, argument) : inArgument(argument, replace);
  });
  return { ...mcp, args, env };
}

function inValues(
  values: Record<string, ConfigValue>,
  replace: Replace,
  before: Record<string, ConfigValue> = {},
): Record<string, ConfigValue> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [
      name,
      typeof value === 'string' && value !== before[name] ? replace(name, value) : value,
    ]),
  );
}

/** Covers `--api-key=…`, `API_KEY=…` and `Authorization: …`, each also after an option such as `--header=`. */
function inArgument(argument: string, replace: Replace, mayNest: boolean = true): string {
  const [, lead = '', name, value = ''] = NAMED_VALUE.exec(argument) ?? [];
  if (name && SECRET_WORD.test(name)) return lead + replace(name, value);
  if (name && mayNest) return lead + inArgument(value, replace, false);
  return argument.includes('://') ? inUrls(argument, replace) : argument;
}
