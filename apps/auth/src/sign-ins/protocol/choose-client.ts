import { registerClient } from '@modelcontextprotocol/client';
import { signInClientMetadata, SluiceError } from '@sluice/contracts';
import { presetAt } from './presets.ts';
import type { Client, Reach, SignInService } from './service.ts';
import { quote, serviceFailed } from './service-errors.ts';

const AUTH_METHODS = ['none', 'client_secret_basic', 'client_secret_post'];

interface ClientChoices<Known> {
  /** A client that the source's config, a sign-in app or an earlier registration gives for this issuer. */
  known: Known | undefined;
  /** Of Sluice's client ID metadata document, if a service could fetch it. */
  documentUrl: string | undefined;
  publicUrl: string;
  keep(client: Client, expiresAt: string | null): Promise<Known>;
}

/** A known client, else Sluice's metadata document, else a dynamic registration. */
export async function chooseClient<Known>(
  reach: Reach,
  service: SignInService,
  choices: ClientChoices<Known>,
): Promise<Known | { id: string }> {
  if (choices.known) return choices.known;
  if (service.takesClientDocument && choices.documentUrl) return { id: choices.documentUrl };
  const { issuer, authorizationUrl, tokenUrl, registrationUrl, authMethods, parameters } = service;
  if (!registrationUrl) throw appNeeded(issuer, `${quote(issuer)} does not let Sluice register itself.`);

  const registered = await registerClient(issuer, {
    metadata: {
      issuer,
      authorization_endpoint: authorizationUrl,
      token_endpoint: tokenUrl,
      registration_endpoint: registrationUrl,
      response_types_supported: ['code'],
    },
    clientMetadata: {
      ...signInClientMetadata(choices.publicUrl),
      token_endpoint_auth_method: AUTH_METHODS.find((method) => authMethods.includes(method)),
    },
    scope: parameters.scope,
    fetchFn: reach.fetch,
  }).catch((error: Error) => {
    throw appNeeded(issuer, serviceFailed(`${quote(issuer)} did not register Sluice`, error).message);
  });
  const { client_id: id, client_secret: secret, client_secret_expires_at: expiry } = registered;
  const client = { id, secret, authMethod: registered.token_endpoint_auth_method };
  return choices.keep(client, expiry ? new Date(expiry * 1000).toISOString() : null);
}

function appNeeded(issuer: string, cause: string): SluiceError {
  const service = presetAt(issuer)?.[0] ?? new URL(issuer).href;
  const command = service === 'google' ? 'import google FILE' : `add ${service} --client-id ID`;
  return new SluiceError(
    'sign_in_app_needed',
    `${cause}\nAn admin makes an OAuth app there, then runs: sluice mcp sign-in-app ${command}`,
  );
}
