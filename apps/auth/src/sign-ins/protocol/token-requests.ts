import { selectClientAuthMethod } from '@modelcontextprotocol/client';
import { isJsonObject, type JsonObject, SluiceError } from '@sluice/contracts';
import * as z from 'zod';
import type { Client, Reach, SignInService, Tokens } from './service.ts';
import { quote } from './service-errors.ts';

const LONGEST_LEAD_MS = 300_000;
/** Trying again later can mend these. The last three are Slack's. */
const PASSING = new Set([
  'server_error',
  'temporarily_unavailable',
  'ratelimited',
  'internal_error',
  'service_unavailable',
]);
const SECRET_FIELDS = ['code', 'code_verifier', 'refresh_token'];

const Issued = z.object({
  access_token: z.string().regex(/^[\x21-\x7e]+$/),
  refresh_token: z.string().nullish(),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});

// Slack puts a person's tokens one level down, beside any bot's.
const TokenResponse = z.union([
  z.object({ authed_user: Issued }).transform((slack) => slack.authed_user),
  Issued,
]);

export async function requestTokens(
  reach: Reach,
  service: SignInService,
  client: Client,
  grant: Record<string, string>,
): Promise<Tokens> {
  const { tokenUrl, resource } = service;
  const askedAt = Date.now();
  const { status, body } = await post(reach, service, client, tokenUrl, {
    ...grant,
    ...(resource && { resource }),
  });
  const { data } = TokenResponse.safeParse(body);
  if (status !== 200 || !data)
    throw turnedDown(status, body, [client.secret, ...SECRET_FIELDS.map((name) => grant[name])]);

  const lifeMs = data.expires_in && data.expires_in * 1000;
  return {
    accessToken: data.access_token,
    refreshToken: data.refresh_token || grant.refresh_token,
    expiresAt: lifeMs ? askedAt + lifeMs : null,
    renewAt: lifeMs ? askedAt + lifeMs - Math.min(LONGEST_LEAD_MS, lifeMs / 5) : null,
  };
}

export function refresh(
  reach: Reach,
  service: SignInService,
  client: Client,
  refreshToken: string,
): Promise<Tokens> {
  return requestTokens(reach, service, client, { grant_type: 'refresh_token', refresh_token: refreshToken });
}

/** Whether the provider confirmed that the longer-lived token is revoked. */
export async function revoke(
  reach: Reach,
  service: SignInService,
  client: Client,
  tokens: Tokens,
): Promise<boolean> {
  const { revocationUrl } = service;
  if (!revocationUrl) return false;
  const confirmed: boolean[] = [];
  for (const [hint, token] of Object.entries({
    refresh_token: tokens.refreshToken,
    access_token: tokens.accessToken,
  })) {
    if (!token) continue;
    const answer = await post(reach, service, client, revocationUrl, { token, token_type_hint: hint }).catch(
      () => null,
    );
    confirmed.push(answer?.status === 200 && answer.body.ok !== false);
  }
  return confirmed[0]!;
}

async function post(
  reach: Reach,
  { authMethods }: SignInService,
  { id, secret, authMethod }: Client,
  url: string,
  fields: Record<string, string>,
): Promise<{ status: number; body: JsonObject }> {
  const form = new URLSearchParams(fields);
  const headers = new Headers({
    accept: 'application/json',
    'content-type': 'application/x-www-form-urlencoded',
  });
  const information = { client_id: id, client_secret: secret, token_endpoint_auth_method: authMethod };
  if (secret && selectClientAuthMethod(information, authMethods) === 'client_secret_basic') {
    headers.set('authorization', `Basic ${btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`)}`);
  } else {
    form.set('client_id', id);
    // Some services issue a secret, call the client public, and demand the secret all the same.
    if (secret) form.set('client_secret', secret);
  }
  const response = await reach.fetch(url, { method: 'POST', headers, body: form.toString() });
  const body: unknown = await response.json().catch(() => null);
  return { status: response.status, body: isJsonObject(body) ? body : {} };
}

function turnedDown(status: number, body: JsonObject, secrets: (string | undefined)[]): SluiceError {
  const [code, description] = [body.error, body.error_description].map((field) =>
    typeof field === 'string'
      ? quote(
          secrets.reduce<string>(
            (text, secret) => (secret ? text.replaceAll(secret, '[secret]') : text),
            field,
          ),
        )
      : undefined,
  );
  const isFinal = code && status < 500 && status !== 429 && !PASSING.has(code);
  const said = [code ?? `HTTP ${status} with no token`, description].filter(Boolean).join(': ');
  return new SluiceError(
    'sign_in_service_failed',
    `The sign-in service answered ${said}`,
    isFinal ? { refusal: code } : undefined,
  );
}
