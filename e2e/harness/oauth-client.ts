import { hash, randomUUID } from 'node:crypto';
import { giveConsent, type JsonObject, revokeKey, showConsent } from '@sluice/contracts';
import type { z } from 'zod';
import { Actor } from './actor.ts';
import { http, type HttpReply } from './http.ts';
import { backdate } from './people.ts';
import type { Sluice } from './sluice.ts';

export const REDIRECT_URI = 'http://127.0.0.1:1/callback';

/** A list gives the name several times, and undefined leaves it out. */
type Params = Record<string, string | string[] | undefined>;
type Terms = Partial<z.input<typeof giveConsent.input>>;

interface Tokens {
  access_token: string;
  refresh_token: string;
}

/** An OAuth client of Sluice, by hand. Nothing follows its redirects. */
export class OAuthClient {
  readonly verifier: string = randomUUID() + randomUUID();

  constructor(
    readonly server: { url: string },
    readonly id: string,
    readonly secret?: string,
  ) {}

  static async register(server: { url: string }, metadata: JsonObject = {}): Promise<OAuthClient> {
    const body = {
      client_name: 'By hand',
      redirect_uris: [REDIRECT_URI],
      token_endpoint_auth_method: 'none',
      ...metadata,
    };
    const { status, text, json } = await http(`${server.url}/register`, { body });
    if (status !== 201) throw new Error(`${status} ${text}`);
    const { client_id: id, client_secret: secret } = json as { client_id: string; client_secret?: string };
    return new OAuthClient(server, id, secret);
  }

  authorizeUrl(params: Params = {}): string {
    return `${this.server.url}/authorize?${formOf({
      response_type: 'code',
      client_id: this.id,
      redirect_uri: REDIRECT_URI,
      code_challenge: hash('sha256', this.verifier, 'base64url'),
      code_challenge_method: 'S256',
      ...params,
    })}`;
  }

  async code(person: Actor, params?: Params, terms?: Terms): Promise<string> {
    return (await allow(person, this.authorizeUrl(params), terms)).searchParams.get('code')!;
  }

  redeem(code: string, params: Params = {}): Promise<HttpReply> {
    return this.post('/token', {
      grant_type: 'authorization_code',
      code,
      code_verifier: this.verifier,
      redirect_uri: REDIRECT_URI,
      ...params,
    });
  }

  refresh({ refresh_token }: Tokens, params: Params = {}): Promise<HttpReply> {
    return this.post('/token', { grant_type: 'refresh_token', refresh_token, ...params });
  }

  /** The whole flow. The actor holds the access token. */
  async connect(person: Actor, params: Params = {}, terms?: Terms): Promise<Actor & Tokens> {
    const { redirect_uri = REDIRECT_URI, resource } = params;
    const { status, text, json } = await this.redeem(await this.code(person, params, terms), {
      redirect_uri,
      resource,
    });
    if (status !== 200) throw new Error(`${status} ${text}`);
    return Object.assign(new Actor(this.server, (json as Tokens).access_token), json as Tokens);
  }

  post(path: string, params: Params): Promise<HttpReply> {
    const body = formOf({ client_id: this.id, client_secret: this.secret, ...params });
    return http(this.server.url + path, {
      body,
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
    });
  }
}

/** The id of the consent page that an authorization request leads to. */
export async function consentIdOf(authorizeUrl: string): Promise<string> {
  const { status, headers, text } = await http(authorizeUrl);
  const id = /\/consent\/([\w-]+)$/.exec(headers.location ?? '')?.[1];
  if (!id) throw new Error(`${status} ${headers.location ?? text}`);
  return id;
}

/** Does what the consent page does, and gives the address that the browser would go to. */
export async function allow(person: Actor, authorizeUrl: string, terms: Terms = {}): Promise<URL> {
  const id = await consentIdOf(authorizeUrl);
  const { csrfToken } = await person.run(showConsent, { id });
  const { redirectTo } = await person.run(giveConsent, {
    id,
    csrfToken,
    agent: 'by-hand',
    role: 'explorer',
    ...terms,
  });
  return new URL(redirectTo);
}

/** Lets an hour pass for every access token. Any change to access makes the gateway look again. */
export async function expireAccessTokens(sluice: Sluice): Promise<void> {
  await backdate(sluice, 'auth_oauth_records', 'expiresAt', "kind = 'AccessToken'");
  await sluice.owner.run(revokeKey, { id: (await sluice.owner.agent('passer-by')).keyId });
}

function formOf(params: Params): string {
  const pairs = Object.entries(params).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}
