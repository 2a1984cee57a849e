import { createHmac } from 'node:crypto';
import { validateAuthorizationResponseIssuer } from '@modelcontextprotocol/client';
import { type AuthorizationResponse, SluiceError } from '@sluice/contracts';
import { sha256 } from '@sluice/runtime';
import type { Client, Reach, SignInService, Tokens } from './service.ts';
import { quote } from './service-errors.ts';
import { requestTokens } from './token-requests.ts';

interface Authorization {
  service: SignInService;
  redirectUri: string;
  state: string;
  /** Only the browser that began the sign-in has it. */
  browserKey: string;
}

export function authorizationUrlOf(authorization: Authorization, clientId: string): string {
  const { service, redirectUri, state } = authorization;
  const url = new URL(service.authorizationUrl);
  // Ours come last, so that no setting can replace them.
  const parameters = {
    ...service.parameters,
    ...(service.resource && { resource: service.resource }),
    response_type: 'code',
    client_id: clientId,
    redirect_uri: redirectUri,
    state,
    code_challenge: sha256(verifierOf(authorization)),
    code_challenge_method: 'S256',
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url.href;
}

export async function redeem(
  reach: Reach,
  authorization: Authorization,
  client: Client,
  response: AuthorizationResponse,
): Promise<Tokens> {
  const { service, redirectUri } = authorization;
  // First: not even the error of another issuer is shown.
  assertIssuer(service, response.iss);
  const { code, error = 'no code came back', error_description: description } = response;
  if (!code || response.error) {
    throw new SluiceError('sign_in_refused', `The provider did not allow it: ${quote(description ?? error)}`);
  }
  const grant = { grant_type: 'authorization_code', code, code_verifier: verifierOf(authorization) };
  return requestTokens(reach, service, client, { ...grant, redirect_uri: redirectUri });
}

/** Made from the browser's key, so that Sluice stores nothing with which a code could be redeemed. */
function verifierOf({ browserKey, state }: Authorization): string {
  return createHmac('sha256', browserKey).update(state).digest('base64url');
}

function assertIssuer(service: SignInService, iss: string | undefined): void {
  const expectedIssuer = service.iss === 'unknown' ? undefined : service.issuer;
  try {
    validateAuthorizationResponseIssuer({
      iss,
      expectedIssuer,
      issParameterSupported: service.iss === 'promised',
    });
  } catch {
    throw new SluiceError(
      'sign_in_refused',
      `The answer does not name ${quote(service.issuer)} as its issuer, so it was not used.`,
    );
  }
}
