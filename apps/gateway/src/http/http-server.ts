import type { AddressInfo } from 'node:net';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { API_ROOT, PROFILE_HEADER, SluiceError } from '@sluice/contracts';
import { Settings } from '@sluice/runtime';
import { fastify, type FastifyInstance } from 'fastify';
import { Identities } from '../callers/identities.ts';
import { LastUses } from '../callers/last-uses.ts';
import { SessionCookies } from '../callers/session-cookies.ts';
import { ConsoleRoutes } from '../console/console.routes.ts';
import { McpRoutes } from '../mcp/mcp.routes.ts';
import { MetricsRoutes } from '../monitoring/metrics.routes.ts';
import { identifyRequest } from '../monitoring/request-origin.ts';
import { assertAudience } from '../oauth/audience.ts';
import { OAuthRoutes } from '../oauth/oauth.routes.ts';
import { SignInRoutes } from '../sign-ins/sign-in.routes.ts';
import { HttpDrain } from '../stopping/http-drain.ts';
import { sendProblem } from './http-errors.ts';
import { IconRoutes } from './icon.routes.ts';
import { acceptOnlyJson } from './json-body.ts';
import { PublicAddress } from './public-address.ts';
import { PublicRoutes } from './public.routes.ts';
import { RestRoutes } from './rest.routes.ts';

const MAX_UPLOAD_MS = 120_000;
/** For answers that are made, and still on their way to a slow client. */
const MAX_SENDING_MS = 3000;

@Injectable()
export class HttpServer implements OnModuleDestroy {
  private readonly app: FastifyInstance;
  private closed: Promise<unknown> | undefined;

  constructor(
    private readonly settings: Settings,
    private readonly address: PublicAddress,
    private readonly identities: Identities,
    private readonly lastUses: LastUses,
    private readonly cookies: SessionCookies,
    drain: HttpDrain,
    publicRoutes: PublicRoutes,
    metricsRoutes: MetricsRoutes,
    restRoutes: RestRoutes,
    iconRoutes: IconRoutes,
    mcpRoutes: McpRoutes,
    oauthRoutes: OAuthRoutes,
    signInRoutes: SignInRoutes,
    consoleRoutes: ConsoleRoutes,
  ) {
    this.app = fastify({
      bodyLimit: settings.limits.requestBytes,
      requestTimeout: MAX_UPLOAD_MS,
      routerOptions: { ignoreTrailingSlash: true, maxParamLength: 4096 },
      trustProxy: settings.trustedProxies.length > 0 && settings.trustedProxies,
      frameworkErrors: sendProblem,
    });
    acceptOnlyJson(this.app, settings.limits.jsonDepth);
    this.app.setErrorHandler(sendProblem);
    this.app.setNotFoundHandler(({ method }) => {
      throw new SluiceError(
        'route_not_found',
        `No ${method} route has this path. See ${address.url}/openapi.json`,
      );
    });
    drain.attach(this.app.server, () => void this.close());
    this.guardEveryRoute();
    for (const routes of [
      publicRoutes,
      metricsRoutes,
      restRoutes,
      iconRoutes,
      mcpRoutes,
      oauthRoutes,
      signInRoutes,
      consoleRoutes,
    ])
      routes.addTo(this.app);
  }

  async listen(): Promise<string> {
    const { host, port } = this.settings.address;
    await this.app.listen({ host, port });
    this.address.listeningOn((this.app.server.address() as AddressInfo).port);
    return this.address.localUrl;
  }

  async onModuleDestroy(): Promise<void> {
    const cutOff = setTimeout(() => this.app.server.closeAllConnections(), MAX_SENDING_MS);
    await this.close();
    clearTimeout(cutOff);
  }

  private close(): Promise<unknown> {
    if (this.closed) this.app.server.closeIdleConnections();
    return (this.closed ??= this.app.close());
  }

  private guardEveryRoute(): void {
    this.app.decorateRequest('caller');
    this.app.addHook('onRequest', (request, reply, done) => {
      identifyRequest(request, reply);
      this.address.assertOurs(request.headers);
      done();
    });
    this.app.addHook('onRoute', (route) => {
      const access = route.config?.access;
      if (!access) throw new Error(`${route.url} does not declare its access`);
      if (access === 'public' || access === 'own') return;
      const isRest = route.url.startsWith(API_ROOT);
      route.onRequest = async (request): Promise<void> => {
        const { workspace, slug } = request.params as { workspace?: string; slug?: string };
        const { headers } = request;
        const authorization =
          headers.authorization ?? (isRest ? this.cookies.authorizationOf(headers) : undefined);
        request.caller = await this.identities.callerOf(authorization, workspace);
        this.lastUses.note(request.caller);
        const profile = headers[PROFILE_HEADER];
        if (isRest && profile) request.caller = await this.identities.under(request.caller, String(profile));
        const { audience } = request.caller;
        if (audience) assertAudience(audience, isRest ? undefined : this.address.mcpUrl, slug);
      };
    });
  }
}
