import { type JSONRPCRequest, ProtocolError } from '@modelcontextprotocol/server';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { JsonObject } from '@sluice/contracts';
import { Cancellation, Drain } from '@sluice/runtime';
import { UnderWay } from '../stopping/under-way.ts';
import { DIALECTS } from './dialect.ts';
import type { Exchange } from './exchange.ts';
import { McpMethods } from './mcp-methods.ts';
import type { Outlet } from './outlet.ts';
import type { Visit } from './visit.ts';

const KEEP_ALIVE_MS = 15_000;

/** The requests being answered. */
@Injectable()
export class Exchanges implements OnModuleDestroy {
  readonly underWay: UnderWay<Exchange> = new UnderWay();
  private readonly keepingAlive = setInterval(() => this.keepAlive(), KEEP_ALIVE_MS);

  constructor(
    private readonly methods: McpMethods,
    private readonly drain: Drain,
  ) {}

  onModuleDestroy(): void {
    clearInterval(this.keepingAlive);
  }

  /** Resolves with the response, or with nothing if the request was cancelled. */
  async answer(
    visit: Visit,
    request: JSONRPCRequest,
    outlet: Outlet,
    instructions?: string,
  ): Promise<JsonObject | undefined> {
    const { id, method } = request;
    const dialect = DIALECTS[visit.era];
    const cancellation = new Cancellation();
    const exchange: Exchange = {
      visit,
      request,
      outlet,
      cancellation,
      instructions,
      startedAt: performance.now(),
    };
    const key = this.underWay.begin(exchange);
    outlet.onAbandoned(() => cancellation.abort());
    let response: JsonObject;
    try {
      response = {
        jsonrpc: '2.0',
        id,
        result: dialect.encodeResult(method, await this.methods.answer(exchange)),
      };
    } catch (error) {
      if (!(error instanceof ProtocolError)) throw error;
      const { code, message, data } = error;
      response = { jsonrpc: '2.0', id, error: { code: dialect.encodeErrorCode(code), message, data } };
    } finally {
      this.underWay.end(key);
    }
    // A client whose request was cut off by a stop still waits for the answer.
    return cancellation.aborted && !this.drain.isCutOff ? undefined : response;
  }

  /** Cancels one request of a session or, without `id`, all of them. False if none is being answered here. */
  cancel(sessionId: string, id?: unknown): boolean {
    const meant = this.underWay.all.filter(
      ({ visit, request }) => visit.sessionId === sessionId && (id ?? request.id) === request.id,
    );
    for (const { cancellation } of meant) cancellation.abort();
    return meant.length > 0;
  }

  private keepAlive(): void {
    const longAgo = performance.now() - KEEP_ALIVE_MS;
    for (const { startedAt, outlet } of this.underWay.all) if (startedAt < longAgo) outlet.keepAlive();
  }
}
