import { Injectable } from '@nestjs/common';
import type { LimitName, OAuthReply, OAuthRequest } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { log, Settings } from '@sluice/runtime';
import { claimUse } from '../counts/counts.ts';
import { networkOf } from '../counts/network-of.ts';
import { AuthRevision } from '../storage/auth-revision.ts';
import type { AuthorizationServer, Served } from './authorization-server.ts';
import { Connections } from './connections.ts';
import { RefreshGrace } from './refresh-grace.ts';

/** The way in for OAuth requests: limits first, then the authorization server, which is loaded on first use. */
@Injectable()
export class OAuthEndpoints {
  private readonly servers = new Map<string, Promise<AuthorizationServer>>();

  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
    private readonly settings: Settings,
    private readonly connections: Connections,
  ) {}

  async serve(request: OAuthRequest): Promise<OAuthReply> {
    const { endedId, ...reply } = await this.route(request, await this.serverAt(request.publicUrl));
    return endedId ? { ...reply, ended: await this.connections.holderOf(endedId) } : reply;
  }

  serverAt(publicUrl: string): Promise<AuthorizationServer> {
    if (!this.servers.has(publicUrl)) this.servers.set(publicUrl, this.load(publicUrl));
    return this.servers.get(publicUrl)!;
  }

  private async load(publicUrl: string): Promise<AuthorizationServer> {
    const { AuthorizationServer } = await importServer();
    const { database, revision } = this;
    const mayFetch = async (address: string): Promise<boolean> =>
      !(await this.pastLimit('oauthRequestsPerAddress', `document ${networkOf(address)}`));
    return new AuthorizationServer(publicUrl, { database, revision, mayFetch });
  }

  private async route(request: OAuthRequest, server: AuthorizationServer): Promise<Served> {
    const { endpoint, address, content } = request;
    if (endpoint === 'authorization' || endpoint === 'registration') {
      const refusal = await this.pastLimit('oauthRequestsPerAddress', `${endpoint} ${networkOf(address)}`);
      return refusal ?? (endpoint === 'authorization' ? server.authorize(request) : server.post(request));
    }
    if (endpoint !== 'token' || new URLSearchParams(content).get('grant_type') !== 'refresh_token')
      return server.post(request);
    return new RefreshGrace(this.database).exchange(request, async (connection) => {
      const refusal = connection ? await this.pastLimit('refreshesPerClient', connection) : undefined;
      return refusal ?? server.post(request);
    });
  }

  private async pastLimit(limit: LimitName, id: string): Promise<OAuthReply | undefined> {
    const refusal = await this.database.write((manager) =>
      claimUse(manager, { id, limit, of: 'requests' }, this.settings.limits),
    );
    if (!refusal) return undefined;
    return {
      status: 429,
      headers: {
        'content-type': 'application/json',
        'retry-after': String(refusal.extra!.retryAfterSeconds),
      },
      body: JSON.stringify({ error: 'too_many_requests', error_description: refusal.message }),
    };
  }
}

// Out here, since TypeScript leaves the `.ts` of an import() inside a decorated class as it is.
async function importServer(): Promise<{ AuthorizationServer: typeof AuthorizationServer }> {
  // oidc-provider warns on the console as it loads, which would put a line that is not JSON into the log.
  const { warn } = console;
  console.warn = (text: string): void => log.warn(text);
  return import('./authorization-server.ts').finally(() => (console.warn = warn));
}
