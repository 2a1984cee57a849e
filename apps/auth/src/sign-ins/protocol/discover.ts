import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  computeScopeUnion,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  extractWWWAuthenticateParams,
  type OAuthProtectedResourceMetadata,
} from '@modelcontextprotocol/client';
import { SluiceError } from '@sluice/contracts';
import * as z from 'zod';
import { presetAt } from './presets.ts';
import type { Reach, SignInService } from './service.ts';
import { quote, serviceFailed } from './service-errors.ts';

const Revocation = z.object({ revocation_endpoint: z.url() });

export interface Clues {
  /** The source's last `WWW-Authenticate` header. */
  challenge?: string | null;
  /** From the source's config. */
  scope?: string;
  /** What the sign-in that this one replaces had asked for. */
  earlierScope?: string;
}

/** Finds the sign-in service of the source at `url`: RFC 9728, then RFC 8414 or OpenID Connect. */
export async function discover(reach: Reach, url: string, clues: Clues): Promise<SignInService> {
  const headers = { 'www-authenticate': clues.challenge ?? '' };
  const challenge = extractWWWAuthenticateParams(new Response(null, { headers }));
  const described = await describeResource(reach, url, challenge.resourceMetadataUrl);
  const metadata = await describeService(reach, described?.authorization_servers?.[0] ?? new URL(url).origin);

  const asked = computeScopeUnion(clues.scope, challenge.scope) ?? described?.scopes_supported?.join(' ');
  const wanted = computeScopeUnion(challenge.scope && clues.earlierScope, asked);
  const offline =
    wanted && metadata.scopes_supported?.includes('offline_access') ? 'offline_access' : undefined;
  const scope = computeScopeUnion(wanted, offline);
  return {
    issuer: metadata.issuer,
    authorizationUrl: metadata.authorization_endpoint,
    tokenUrl: metadata.token_endpoint,
    revocationUrl: metadata.revocationUrl,
    registrationUrl: metadata.registration_endpoint,
    authMethods: metadata.token_endpoint_auth_methods_supported ?? [],
    iss: metadata.authorization_response_iss_parameter_supported ? 'promised' : 'optional',
    takesClientDocument: metadata.client_id_metadata_document_supported,
    resource: described?.resource ?? url,
    parameters: {
      ...(scope && { scope }),
      // OpenID Connect ignores `offline_access` without it.
      ...(offline && { prompt: 'consent' }),
      ...presetAt(metadata.issuer)?.[1].service.parameters,
    },
  };
}

async function describeResource(
  reach: Reach,
  url: string,
  resourceMetadataUrl: URL | undefined,
): Promise<OAuthProtectedResourceMetadata | undefined> {
  const described = await discoverOAuthProtectedResourceMetadata(
    url,
    { resourceMetadataUrl },
    reach.fetch,
  ).catch((error: Error) => {
    // Older servers have none, and are their own sign-in service.
    if (!resourceMetadataUrl && !(error instanceof SluiceError)) return undefined;
    throw serviceFailed("The source's sign-in metadata cannot be read", error);
  });
  if (!described || checkResourceAllowed({ requestedResource: url, configuredResource: described.resource }))
    return described;
  throw new SluiceError(
    'sign_in_service_failed',
    `The source asks for a token that is meant for another address, ${quote(described.resource)}. If that is its true address, add it by that.`,
  );
}

/** The SDK checks that the metadata names `issuer` as its own. */
async function describeService(
  reach: Reach,
  issuer: string,
): Promise<AuthorizationServerMetadata & { revocationUrl?: string }> {
  let last: Response | undefined;
  const fetchFn: Reach['fetch'] = async (url, init) => (last = await reach.fetch(url, init)).clone();
  const metadata = await discoverAuthorizationServerMetadata(issuer, { fetchFn }).catch((error: Error) => {
    throw serviceFailed(`The metadata of the sign-in service ${quote(issuer)} cannot be used`, error);
  });
  if (!metadata) {
    throw new SluiceError(
      'sign_in_service_failed',
      `No sign-in service answers at ${quote(issuer)}. Give the source a token instead, or set oauth.authorizationUrl and oauth.tokenUrl in its config.`,
    );
  }
  // The SDK drops this field from an OpenID Connect document.
  const revocationUrl = Revocation.safeParse(await last!.json()).data?.revocation_endpoint;
  if (metadata.code_challenge_methods_supported?.includes('S256')) return { ...metadata, revocationUrl };
  throw new SluiceError(
    'sign_in_service_failed',
    `${quote(issuer)} does not say that it supports PKCE with S256. If it does, set oauth.authorizationUrl and oauth.tokenUrl in the source's config.`,
  );
}
