import { type JSONRPCMessage, type JSONRPCRequest, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { Injectable } from '@nestjs/common';
import { type JsonObject, SluiceError, stringifyJson } from '@sluice/contracts';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Catalogs } from '../catalog/catalogs.ts';
import { prepareErrorReply } from '../http/http-errors.ts';
import { PublicAddress } from '../http/public-address.ts';
import type { Routes } from '../http/route.ts';
import { challengeOf } from '../oauth/metadata.ts';
import { ChangeNotices } from './change-notices.ts';
import { classifyPost, HEADER_MISMATCH } from './classify-post.ts';
import { Exchanges } from './exchanges.ts';
import { INSTRUCTIONS } from './instructions.ts';
import { Outlet } from './outlet.ts';
import { SessionNews } from './session-news.ts';
import { SessionSubscriptions } from './session-subscriptions.ts';
import { Sessions } from './sessions.ts';
import type { Visit } from './visit.ts';

const SERVER_ERROR = -32_000;
const MAX_BATCH = 100;
const MODERN_STATUSES = new Map<unknown, number>([
  [ProtocolErrorCode.MethodNotFound, 404],
  [ProtocolErrorCode.MissingRequiredClientCapability, 400],
  [HEADER_MISMATCH, 400],
]);

/** Streamable HTTP at `/mcp` and `/mcp/<slug>`, for both protocol eras. Handlers write the response themselves. */
@Injectable()
export class McpRoutes implements Routes {
  constructor(
    private readonly sessions: Sessions,
    private readonly exchanges: Exchanges,
    private readonly notices: ChangeNotices,
    private readonly catalogs: Catalogs,
    private readonly news: SessionNews,
    private readonly subscriptions: SessionSubscriptions,
    private readonly address: PublicAddress,
  ) {}

  addTo(app: FastifyInstance): void {
    const options = {
      config: { access: 'agent' },
      errorHandler: this.sendError.bind(this),
      exposeHeadRoute: false,
    } as const;
    for (const url of ['/mcp', '/mcp/:slug']) {
      app.post(url, options, (request, reply) => this.post(request, reply));
      app.get(url, options, (request, reply) => this.stream(request, reply));
      app.delete(url, options, (request, reply) => this.endSession(request, reply));
    }
  }

  private async post(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const era = classifyPost(request.headers, request.body);
    if (typeof era !== 'string')
      return new Outlet(reply.hijack().raw).answer(errorResponse(request, era), 400);
    const body = request.body as JSONRPCMessage | JSONRPCMessage[];
    const method = (body as Partial<JSONRPCRequest>).method;
    const visit = this.visitOf(request, era, method === 'initialize');
    // A call goes on to be refused and recorded like any other.
    const instructions = method === 'tools/call' ? undefined : await this.enter(visit);
    if (Array.isArray(body)) return this.postBatch(visit, body, reply);
    if (!isRequest(body)) return this.accept(visit, [body], reply);

    const opening = era === 'legacy' && method === 'initialize';
    const outlet = new Outlet(
      reply.raw,
      opening ? { 'mcp-session-id': this.sessions.open(visit.caller, body.params?.capabilities) } : undefined,
    );
    if (era === 'modern' && method === 'subscriptions/listen') {
      await this.notices.listen(visit, outlet, body);
    } else {
      const response = await this.exchanges.answer(visit, body, outlet, instructions);
      if (response) outlet.answer(response, statusOf(visit, response));
      else outlet.close();
    }
    reply.hijack();
  }

  /** Only revision 2025-03-26 has batches. */
  private async postBatch(visit: Visit, messages: JSONRPCMessage[], reply: FastifyReply): Promise<void> {
    if (messages.length > MAX_BATCH)
      throw new SluiceError('invalid_input', `A batch holds at most ${MAX_BATCH} messages.`);
    const requests = messages.filter(isRequest);
    if (requests.length === 0) return this.accept(visit, messages, reply);
    const outlet = new Outlet(reply.raw);
    outlet.mayStream = false;
    reply.raw.setMaxListeners(2 * MAX_BATCH);
    const responses = await Promise.all(requests.map((each) => this.exchanges.answer(visit, each, outlet)));
    reply.hijack();
    outlet.answer(responses.filter((response) => !!response));
  }

  private async accept({ sessionId }: Visit, messages: JSONRPCMessage[], reply: FastifyReply): Promise<void> {
    for (const message of messages) {
      if (!sessionId) break;
      if (!('method' in message)) await this.news.spread({ kind: 'answered', sessionId, response: message });
      const requestId =
        'method' in message && message.method === 'notifications/cancelled' && message.params?.requestId;
      if (typeof requestId === 'string' || typeof requestId === 'number')
        await this.news.spread({ kind: 'cancelled', sessionId, requestId });
    }
    void reply.code(202).send();
  }

  private async stream(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const visit = this.visitOf(request, 'legacy');
    if (!visit.sessionId) return refuseWithoutSession(request, reply);
    await this.enter(visit);
    await this.notices.listen(visit, new Outlet(reply.raw));
    reply.hijack();
    this.subscriptions.takeUp(visit, visit.sessionId);
  }

  private async endSession(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const { sessionId } = this.visitOf(request, 'legacy');
    if (!sessionId) return refuseWithoutSession(request, reply);
    await this.news.spread({ kind: 'ended', sessionId });
    void reply.send();
  }

  private visitOf(
    { caller, headers, params }: FastifyRequest,
    era: Visit['era'],
    opening: boolean = false,
  ): Visit {
    if (!caller.agent) {
      throw new SluiceError(
        'agent_required',
        "MCP takes an agent's key, not a person's token. Run: sluice key create AGENT",
      );
    }
    const sessionId =
      era === 'legacy' && !opening ? (headers['mcp-session-id'] as string | undefined) : undefined;
    if (sessionId !== undefined) this.sessions.assertOwn(sessionId, caller);
    return {
      caller,
      authorization: headers.authorization!,
      headers,
      slug: (params as { slug?: string }).slug,
      era,
      sessionId,
    };
  }

  /** Checks that the endpoint exists for this caller, and gives its instructions. */
  private async enter({ caller, slug }: Visit): Promise<string | undefined> {
    if (slug === undefined) return INSTRUCTIONS;
    const [source] = (await this.catalogs.of(caller.workspace)).grantedTo(caller, slug);
    if (source) return source.offer.instructions;
    throw new SluiceError('source_not_found', `No source "${slug}" is available to you.`);
  }

  private sendError(thrown: Error, request: FastifyRequest, reply: FastifyReply): void {
    const { code, message } = prepareErrorReply(thrown, request, reply);
    if (code === 'unauthenticated') {
      const { headers, params } = request as FastifyRequest<{ Params: { slug?: string } }>;
      reply.header(
        'www-authenticate',
        challengeOf(this.address.asTypedIn(headers), params.slug, 'authorization' in headers),
      );
    }
    const error = {
      code: code === 'invalid_json' ? ProtocolErrorCode.ParseError : SERVER_ERROR,
      message,
      data: { code },
    };
    void reply.type('application/json').send(stringifyJson(errorResponse(request, error)));
  }
}

function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message;
}

function statusOf({ era }: Visit, { error }: { error?: { code?: unknown } }): number {
  return (era === 'modern' && error && MODERN_STATUSES.get(error.code)) || 200;
}

function errorResponse({ body }: FastifyRequest, error: JsonObject): JsonObject {
  const id = (body as { id?: unknown } | null | undefined)?.id;
  return { jsonrpc: '2.0', id: typeof id === 'string' || typeof id === 'number' ? id : null, error };
}

function refuseWithoutSession(request: FastifyRequest, reply: FastifyReply): void {
  const error = { code: SERVER_ERROR, message: 'Without a session, this endpoint takes only POST.' };
  void reply.code(405).header('allow', 'POST').send(errorResponse(request, error));
}
