import * as z from 'zod';
import { stringifyJson } from '../../json/exact-json.ts';
import {
  BEARER_SECRET,
  type ConfigValue,
  HeaderName,
  HeaderText,
  HeaderValues,
  NulFreeText,
  OAuthSettings,
  SecretHeaderNames,
  WebAddress,
} from '../config-values.ts';
import { referenceTo, secretHeaders, secretNamesIn } from '../secret-references.ts';
import { remoteTraits } from './remote.ts';
import { type Fact, factsNamed, factsOf, type Traits } from './traits.ts';

/** The secret that `authType: 'basic'` sends: `USER:PASSWORD`, or the user alone for an empty password. */
export const BASIC_SECRET = 'login';

const OAUTH_PROVIDERS = new Set(['google', 'slack', 'microsoft']);

export const API_METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'] as const;
export type ApiMethod = (typeof API_METHODS)[number];

export const Method = z.string().toUpperCase().pipe(z.enum(API_METHODS));
const Body: z.ZodType<string | object> = z.union([z.string(), z.array(z.unknown()), z.looseObject({})]);
const Scopes = z.array(z.string());
const ENDPOINT = {
  path: z.string().max(8192).describe('Under the base URL. It may hold a query.'),
  body: Body.optional(),
  headers: HeaderValues.optional(),
};

export const TestEndpoint = z.strictObject({ method: Method.default('GET'), ...ENDPOINT });
export type TestEndpoint = z.output<typeof TestEndpoint>;

export const RenewEndpoint = z.strictObject({
  method: Method.default('POST'),
  ...ENDPOINT,
  tokenField: z.string().optional().describe('Default: access_token'),
  expiresInField: z.string().optional().describe('Default: expires_in'),
  fallbackTtlSecs: z.number().positive().optional(),
});
export type RenewEndpoint = z.output<typeof RenewEndpoint>;

export const ApiBlock = z.strictObject({
  baseUrl: WebAddress,
  authType: z.enum(['none', 'bearer', 'header', 'query', 'basic', 'oauth']).default('none'),
  authScheme: HeaderText.optional().describe('Default: Bearer. Empty sends the bare token.'),
  headerName: HeaderName.optional().describe('Default: x-api-key'),
  headerNames: SecretHeaderNames.optional(),
  queryParam: z.string().min(1).max(200).optional().describe('Default: api_key'),
  defaultHeaders: HeaderValues.default({}),
  testEndpoint: TestEndpoint.optional(),
  renewEndpoint: RenewEndpoint.optional().describe(
    'Swaps the token for a fresh one. {{token}} stands for the old one.',
  ),
  openapi: NulFreeText.min(1).max(8192).optional().describe('The URL or file of an OpenAPI document.'),
  oauth: OAuthSettings.optional(),
  googleService: z.string().optional(),
  googleScopes: Scopes.optional(),
  googleOAuthClientId: z.string().optional(),
  googleOAuthClientSecret: z.string().optional(),
  slackService: z.string().optional(),
  slackUserScopes: Scopes.optional(),
  microsoftService: z.string().optional(),
  microsoftScopes: Scopes.optional(),
  allowPrivateNetworkHttp: z.boolean().default(false),
});
export type ApiBlock = z.output<typeof ApiBlock>;

/** Some providers mean OAuth, whatever `authType` says. */
export function apiAuthTypeOf(api: ApiBlock, provider: string | undefined): ApiBlock['authType'] {
  return OAUTH_PROVIDERS.has(provider?.toLowerCase() ?? '') ? 'oauth' : api.authType;
}

/** What each request carries, with its secrets as references. */
interface ApiCredential {
  headers: Record<string, ConfigValue>;
  query: Record<string, string>;
  /** `USER:PASSWORD` */
  basic?: string;
}

/** With OAuth, the secret `token` is the signed-in account's access token, and none is stored with the source. */
export function apiCredentialOf(api: ApiBlock, authType: ApiBlock['authType']): ApiCredential {
  const token = referenceTo(BEARER_SECRET);
  const headers = { ...api.defaultHeaders, ...secretHeaders(api.headerNames) };
  if (authType === 'bearer' || authType === 'oauth') {
    headers.Authorization = `${api.authScheme ?? 'Bearer'} ${token}`.trim();
  } else if (authType === 'header' && !api.headerNames?.length) {
    headers[api.headerName ?? 'x-api-key'] = token;
  }
  return {
    headers,
    query: authType === 'query' ? { [api.queryParam ?? 'api_key']: token } : {},
    basic: authType === 'basic' ? referenceTo(BASIC_SECRET) : undefined,
  };
}

export function apiTraits(api: ApiBlock, provider: string | undefined): Traits {
  const authType = apiAuthTypeOf(api, provider);
  const usesOAuth = authType === 'oauth';
  const { headers, query, basic } = apiCredentialOf(api, usesOAuth ? 'none' : authType);
  const traits = remoteTraits(api, api.baseUrl, {
    usesOAuth,
    places: [
      ...factsNamed('Header', headers),
      ...factsNamed('Query parameter', query),
      ...factsOf({
        'Basic sign-in, as USER:PASSWORD': basic,
        'OpenAPI document': api.openapi,
        'Google client secret': api.googleOAuthClientSecret,
      }),
      ...endpointFacts('Test', api.testEndpoint),
      ...endpointFacts('Renewal', api.renewEndpoint),
    ],
    facts: factsOf({
      'Google client': api.googleOAuthClientId,
      Service: [api.googleService, api.slackService, api.microsoftService].filter(Boolean).join(', '),
      Scopes: [api.googleScopes, api.slackUserScopes, api.microsoftScopes]
        .flatMap((scopes) => scopes ?? [])
        .join(' '),
    }),
  });
  // A document's address can hold a secret, and is then one more place that secrets go to.
  if (secretNamesIn(api.openapi ?? '').length === 0) return traits;
  return { ...traits, destination: JSON.stringify([traits.destination, api.openapi]) };
}

function endpointFacts(noun: string, endpoint: TestEndpoint | undefined): Fact[] {
  if (!endpoint) return [];
  const { method, path, headers, body } = endpoint;
  return [
    [`${noun} request`, `${method} ${path}`],
    ...factsNamed(`${noun} header`, headers),
    ...factsOf({ [`${noun} body`]: stringifyJson(body) }),
  ];
}
