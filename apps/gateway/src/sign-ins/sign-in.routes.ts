import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  AuthorizationResponse,
  completeSignIn,
  findSignInAttempt,
  finishSignIn,
  parseInput,
  SIGN_IN_CALLBACK_PATH,
  SIGN_IN_CLIENT_PATH,
  SIGN_IN_TICKET_PATH,
  SIGN_IN_TIMEOUT_MS,
  signInClientMetadata,
  signInCookie,
  signInCookieName,
  useSignInTicket,
} from '@sluice/contracts';
import { toSluiceError } from '@sluice/runtime';
import { parseCookie } from 'cookie';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import * as z from 'zod';
import { AuditLog } from '../audit/audit-log.ts';
import { AuditTrail } from '../audit/audit-trail.ts';
import { PublicAddress } from '../http/public-address.ts';
import { PUBLIC, type Routes } from '../http/route.ts';
import { sendNotice } from './notice-page.ts';

const TicketQuery = z.object({ ticket: z.string().max(200) });

const BROWSER_ROUTE = {
  ...PUBLIC,
  // A link checker's HEAD must not use a link up.
  exposeHeadRoute: false,
  errorHandler(thrown: Error, _request: FastifyRequest, reply: FastifyReply): void {
    const { mapping, message } = toSluiceError(thrown);
    sendNotice(reply.code(mapping.status), 'Not signed in', message);
  },
};

/** Where a browser leaves for a source's sign-in service, and where it comes back. */
@Injectable()
export class SignInRoutes implements Routes {
  constructor(
    private readonly address: PublicAddress,
    private readonly audit: AuditLog,
    private readonly bus: Bus,
  ) {}

  addTo(app: FastifyInstance): void {
    app.get(SIGN_IN_TICKET_PATH, BROWSER_ROUTE, (request, reply) => this.leave(request, reply));
    app.get(SIGN_IN_CALLBACK_PATH, BROWSER_ROUTE, (request, reply) => this.comeBack(request, reply));
    app.get(SIGN_IN_CLIENT_PATH, PUBLIC, () => ({
      client_id: this.address.url + SIGN_IN_CLIENT_PATH,
      ...signInClientMetadata(this.address.url),
      token_endpoint_auth_method: 'none',
    }));
  }

  private async leave({ query }: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { link, browserKey } = await this.bus.request(useSignInTicket, parseInput(TicketQuery, query));
    const cookie = `${signInCookie(link, browserKey, this.address.url)}; HttpOnly`;
    await reply.headers({ 'set-cookie': cookie, 'cache-control': 'no-store' }).redirect(link);
  }

  private async comeBack({ query, headers }: FastifyRequest, reply: FastifyReply): Promise<void> {
    const response = parseInput(AuthorizationResponse, query);
    // An unknown state leaves no record, so a stranger cannot fill the log.
    const { caller, slug, profile } = await this.bus.request(findSignInAttempt, { state: response.state });
    const subject = {
      kind: 'operation',
      tool: finishSignIn.name,
      source: slug,
      target: profile ?? '(whole workspace)',
    } as const;
    const trail = new AuditTrail(this.audit, caller, subject, {});
    const browserKey = parseCookie(headers.cookie ?? '')[signInCookieName(response.state)] ?? '';
    await trail.start();
    await this.bus
      .request(completeSignIn, { response, browserKey }, { timeoutMs: SIGN_IN_TIMEOUT_MS })
      .catch((error: unknown) => trail.fail(error));
    await trail.finish('ok');
    const users =
      profile === null
        ? 'The whole workspace'
        : `The agents of ${caller.person.name} with the profile ${profile}`;
    await sendNotice(
      reply,
      `Signed in to ${slug}`,
      `${users} can now use this account. You can close this tab.`,
      `/w/${caller.workspace}/sources/${slug}`,
    );
  }
}
