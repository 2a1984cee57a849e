import { hash, randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '@sluice/testing';
import { trustedCertificate } from './certificates.ts';

type Reply = [status: number, body?: object, headers?: Record<string, string>];
type Fields = Record<string, string | undefined>;

interface Grant {
  account: string;
  asked: Fields;
  code?: string;
  accessToken?: string;
  refreshToken?: string;
  retired: string[];
  expiresAt: number;
}

/**
 * An MCP server at /mcp, an API at /api and their sign-in service, over HTTPS. Each refresh retires both tokens,
 * and using a retired refresh token ends the grant.
 */
export class SignInProvider {
  origin = '';
  lifeSeconds = 3600;
  /** Who is signed in at /authorize. */
  account = 'someone';
  /** Tool names by account, beside `whoami`. */
  tools: Record<string, string[]> = {};
  /** Replaces fields of its metadata. */
  metadata: object = {};
  refusesEveryToken = false;
  /** Answers in place of the token endpoint, as a proxy in front of it might. */
  obstacle?: Reply;
  /** Runs between a refresh and its answer. */
  onRefresh?: () => Promise<unknown>;
  readonly clients = new Map<string, { secret: string; redirectUris?: string[] }>();
  readonly grants: Grant[] = [];
  readonly issued: string[] = [];
  readonly counts = { registrations: 0, exchanges: 0, refreshes: 0, sessions: 0 };

  static async start(): Promise<SignInProvider> {
    const provider = new SignInProvider();
    const server = createServer(await trustedCertificate(), (request, response) => {
      void provider.answer(request).then(
        ([status, body, headers]) =>
          response
            .writeHead(status, { 'content-type': 'application/json', ...headers })
            .end(JSON.stringify(body)),
        () => response.destroy(),
      );
    });
    provider.origin = `https://127.0.0.1:${await serveOnLoopback(server)}`;
    return provider;
  }

  get url(): string {
    return `${this.origin}/mcp`;
  }

  /** The accounts whose grants still stand. */
  get signedIn(): string[] {
    return this.grants.filter(({ refreshToken }) => refreshToken).map(({ account }) => account);
  }

  /** Consents as `account`, and gives the address that the browser is sent back to. */
  approve(authorizationUrl: string, account: string = this.account): URL {
    const asked: Fields = Object.fromEntries(new URL(authorizationUrl).searchParams);
    const client = this.clients.get(asked.client_id!);
    if (!client || client.redirectUris?.includes(asked.redirect_uri!) === false)
      throw new Error('Unknown client');
    const code = this.issue();
    this.grants.push({ account, asked, code, retired: [], expiresAt: 0 });
    return new URL(
      `${asked.redirect_uri}?${new URLSearchParams({ code, state: asked.state!, iss: this.origin }).toString()}`,
    );
  }

  /** Registers a client, and gives the config of an API source that signs in with it, for the scopes a and b. */
  apiConfig(moreSettings: object = {}): object {
    const { origin } = this;
    this.clients.set('own', { secret: 'own-secret' });
    const oauth = {
      authorizationUrl: `${origin}/authorize`,
      tokenUrl: `${origin}/token`,
      clientId: 'own',
      clientSecret: 'own-secret',
      scopes: ['a', 'b'],
      ...moreSettings,
    };
    return { type: 'api', api: { baseUrl: `${origin}/api`, authType: 'oauth', oauth } };
  }

  expireTokens(): void {
    for (const grant of this.grants) grant.expiresAt = 0;
  }

  private issue(): string {
    this.issued.push(randomUUID());
    return this.issued.at(-1)!;
  }

  private async answer(request: IncomingMessage): Promise<Reply> {
    const { origin } = this;
    const url = new URL(request.url!, origin);
    const body = await text(request);
    const form: Fields = Object.fromEntries(new URLSearchParams(body));
    switch (url.pathname) {
      case '/described':
        return [200, { resource: this.url, authorization_servers: [origin], scopes_supported: ['use'] }];
      case '/.well-known/openid-configuration':
        return [
          200,
          {
            issuer: origin,
            authorization_endpoint: `${origin}/authorize`,
            token_endpoint: `${origin}/token`,
            registration_endpoint: `${origin}/register`,
            revocation_endpoint: `${origin}/revoke`,
            jwks_uri: `${origin}/keys`,
            subject_types_supported: ['public'],
            id_token_signing_alg_values_supported: ['RS256'],
            response_types_supported: ['code'],
            code_challenge_methods_supported: ['S256'],
            token_endpoint_auth_methods_supported: ['client_secret_post'],
            authorization_response_iss_parameter_supported: true,
            ...this.metadata,
          },
        ];
      case '/register': {
        const asked = JSON.parse(body) as { redirect_uris: string[] };
        const [id, secret] = [`client-${++this.counts.registrations}`, this.issue()];
        this.clients.set(id, { secret, redirectUris: asked.redirect_uris });
        return [201, { ...asked, client_id: id, client_secret: secret }];
      }
      case '/authorize':
        return [302, undefined, { location: this.approve(url.href).href }];
      case '/token':
      case '/revoke':
        if (!form.client_secret || this.clients.get(form.client_id!)?.secret !== form.client_secret)
          return [401, { error: 'invalid_client' }];
        if (url.pathname === '/token') return this.obstacle ?? this.token(form);
        end(this.grants.find((grant) => grant.refreshToken === form.token));
        return [200];
      default:
        return /^\/(mcp|api)/.test(url.pathname) ? this.serve(request, body) : [404];
    }
  }

  private async token({ grant_type: type, code, refresh_token: old = '', ...form }: Fields): Promise<Reply> {
    const isRefresh = type === 'refresh_token';
    this.counts[isRefresh ? 'refreshes' : 'exchanges']++;
    end(this.grants.find(({ retired }) => retired.includes(old)));
    const grant = this.grants.find((each) =>
      isRefresh ? each.refreshToken === old : code && each.code === code,
    );
    const isProven =
      isRefresh ||
      (grant?.asked.code_challenge === hash('sha256', form.code_verifier ?? '', 'base64url') &&
        grant.asked.redirect_uri === form.redirect_uri);
    if (!grant || !isProven || !form.resource || grant.asked.resource !== form.resource)
      return [400, { error: 'invalid_grant' }];
    if (isRefresh) grant.retired.push(old);
    const [accessToken, refreshToken, life] = [this.issue(), this.issue(), this.lifeSeconds];
    Object.assign(grant, { code: undefined, accessToken, refreshToken, expiresAt: Date.now() + life * 1000 });
    if (isRefresh) await this.onRefresh?.();
    return [
      200,
      { token_type: 'Bearer', access_token: accessToken, refresh_token: refreshToken, expires_in: life },
    ];
  }

  private serve({ url, method, headers }: IncomingMessage, body: string): Reply {
    const grant = this.grants.find(({ accessToken }) => `Bearer ${accessToken}` === headers.authorization);
    if (!grant || grant.expiresAt < Date.now() || this.refusesEveryToken) {
      const challenge = { 'www-authenticate': `Bearer resource_metadata="${this.origin}/described"` };
      return [401, { refused: headers.authorization }, challenge];
    }
    const { account } = grant;
    if (url !== '/mcp') return [200, { account }];
    if (method !== 'POST') return [405];
    const { id, method: asked } = JSON.parse(body) as { id?: number; method: string };
    if (id === undefined) return [202];
    const names = ['whoami', ...(this.tools[account] ?? [])];
    const result = {
      initialize: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'accounts', version: '1' },
      },
      'tools/list': {
        tools: names.map((name) => ({
          name,
          inputSchema: { type: 'object' },
          annotations: { readOnlyHint: true },
        })),
      },
      'tools/call': { content: [{ type: 'text', text: account }] },
    }[asked];
    if (asked === 'initialize') this.counts.sessions++;
    return [
      200,
      { jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32_601, message: 'Unknown' } }) },
    ];
  }
}

function end(grant: Grant | undefined): void {
  if (grant) grant.accessToken = grant.refreshToken = undefined;
}
