import type { JSONRPCMessage, JSONRPCRequest, TransportSendOptions } from '@modelcontextprotocol/client';
import { stringifyJson, encodeHeaderValue } from '@sluice/contracts';
import type { HttpRequest } from '../../http/exchange.ts';
import { responseIdIn } from '../envelope.ts';
import { MODERN_VERSION } from '../eras.ts';
import type { PendingRequest } from '../source-transport.ts';
import { NOTICE_TIMEOUT_MS, RemoteTransport } from './remote-transport.ts';

const SENT = Promise.resolve();
const SESSION = 'mcp-session-id';
const VERSION = 'mcp-protocol-version';
const GOODBYE_TIMEOUT_MS = 1000;
const RESUME_PAUSE_MS = 250;
/** How long a stream may stay open after its answer. Ending it sooner would cost the kept-alive connection. */
const LINGER_MS = 1000;

/** Streamable HTTP, in both protocol eras. */
export class HttpTransport extends RemoteTransport {
  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.headers[VERSION] = version;
  }

  /** Resolves when the stream ends, and rejects if the server opens none. */
  override listen(onOpen: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let isOpen = false;
      const done = (): void => (isOpen ? resolve() : reject(new Error('The source opened no stream.')));
      this.endpoint.send(this.streamRequest(), {
        onStream: () => {
          isOpen = true;
          onOpen();
        },
        onEvent: ({ data }) => this.receive(data),
        onOversized: (start, end) => (isOpen ? this.failOversized(responseIdIn(start, end)) : done()),
        onEnd: done,
        onFailure: done,
      });
    });
  }

  protected get hasSession(): boolean {
    return SESSION in this.headers;
  }

  protected transmit(
    message: JSONRPCMessage,
    request?: PendingRequest,
    options?: TransportSendOptions,
  ): Promise<void> {
    const isModern = this.headers[VERSION] === MODERN_VERSION || request?.method === 'server/discover';
    // The newer era has no notices from the client: the closed stream is the cancellation.
    if (isModern && !request) return SENT;
    const headers = isModern
      ? this.modernHeaders(message as JSONRPCRequest, options)
      : { ...this.headers, ...options?.headers };
    const post: HttpRequest = {
      method: 'POST',
      path: this.endpoint.path,
      headers,
      body: stringifyJson(message),
    };
    if (!request) return this.endpoint.deliver(post, NOTICE_TIMEOUT_MS);
    this.ask(request, post, !isModern);
    return SENT;
  }

  protected async release(): Promise<void> {
    if (this.hasSession) {
      await this.endpoint.deliver({ ...this.streamRequest(), method: 'DELETE' }, GOODBYE_TIMEOUT_MS);
    }
    await this.endpoint.close();
  }

  /** An older server may end the stream early, and go on after the last event once it is asked to. */
  private ask(request: PendingRequest, http: HttpRequest, mayResume: boolean, resumed?: Resumption): void {
    const key = String(request.id);
    const place: Resumption = resumed ?? { pauseMs: RESUME_PAUSE_MS };
    let linger: NodeJS.Timeout | undefined;
    let hasEnded = false;

    const exchange = this.endpoint.send(http, {
      onHeaders: (headers) => {
        if (request.method === 'initialize' && headers[SESSION])
          this.headers[SESSION] = String(headers[SESSION]);
      },
      onRetry: (pauseMs) => (place.pauseMs = Math.min(pauseMs, 60_000)),
      onEvent: ({ id, data }) => {
        place.lastEventId = id ?? place.lastEventId;
        this.receive(data, request);
        if (this.pending.get(key)) return;
        // The end of the stream is nearly always in the same packet, and then no timer is needed.
        queueMicrotask(() => {
          if (!hasEnded) linger ??= setTimeout(() => exchange.abort(), LINGER_MS).unref();
        });
      },
      onOversized: () => {
        exchange.abort();
        this.failOversized(request.id);
      },
      onFailure: (failure) => this.fail(request.id, resumed ? failure.with({ reached: true }) : failure),
      onEnd: (response) => {
        hasEnded = true;
        clearTimeout(linger);
        if (response.status < 300) this.receive(response.text);
        if (!this.pending.get(key)) return;
        if (response.isStream && mayResume && place.lastEventId) return this.resumeLater(request, place);
        // The request itself was taken, so whatever refuses the resumption must not lead to sending it again.
        if (resumed) return this.fail(request.id, this.notMcp(response).with({ reached: true }));
        // Some servers accept a request here and answer it on their GET stream.
        if (response.status !== 202 || !request.settle) this.settleRefused(request, response);
      },
    });
    request.abandon = () => exchange.abort();
  }

  private resumeLater(request: PendingRequest, place: Resumption): void {
    const resume = (): void => this.ask(request, this.streamRequest(place.lastEventId), true, place);
    const timer = setTimeout(resume, place.pauseMs).unref();
    request.abandon = () => clearTimeout(timer);
  }

  private streamRequest(lastEventId?: string): HttpRequest {
    return { method: 'GET', path: this.endpoint.path, headers: this.streamHeaders(lastEventId) };
  }

  private modernHeaders(
    { method, params }: JSONRPCRequest,
    options?: TransportSendOptions,
  ): Record<string, string> {
    // Adding keys to a spread copy takes V8 several microseconds.
    const headers: Record<string, string> = Object.assign({}, this.headers, options?.headers);
    headers[VERSION] = MODERN_VERSION;
    headers['mcp-method'] = method;
    const name = params?.name ?? params?.uri;
    if (typeof name === 'string') headers['mcp-name'] = encodeHeaderValue(name);
    return headers;
  }
}

interface Resumption {
  lastEventId?: string;
  pauseMs: number;
}
