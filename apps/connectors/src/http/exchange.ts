import type { IncomingHttpHeaders } from 'node:http';
import { TextSink } from '@sluice/runtime';
import type { Dispatcher } from 'undici';
import type { SourceFailure } from '../failures/source-failure.ts';
import { type EventListener, EventReader } from '../framing/event-reader.ts';
import { Pace } from '../framing/pace.ts';
import type { Endpoint } from './endpoint.ts';

const MAX_REDIRECTS = 5;
const ABORTED = new Error('Sluice ended the request.');

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  path: string;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  /** Empty for an event stream. */
  text: string;
  isStream: boolean;
}

/** Hears `onEnd` or `onFailure` once, unless it aborts the exchange or the body is oversized. */
export interface ExchangeListener extends EventListener {
  /** For a stream that carries many requests' answers. */
  openRequests?: { readonly size: number };
  onHeaders?(headers: IncomingHttpHeaders): void;
  /** The response is an event stream. */
  onStream?(): void;
  onEnd(response: HttpResponse): void;
  onFailure(failure: SourceFailure): void;
}

/** One request and its response, on undici's lowest layer: streams and promises would cost more than the rest of a call. */
export class Exchange implements Dispatcher.DispatchHandler {
  private controller?: Dispatcher.DispatchController;
  private isOver = false;
  private redirects = 0;
  private redirectPath?: string;
  private status = 0;
  private headers: IncomingHttpHeaders = {};
  private events?: EventReader;
  private pace?: Pace;
  private readonly body: TextSink;

  constructor(
    private readonly endpoint: Endpoint,
    private request: HttpRequest,
    private readonly listener: ExchangeListener,
  ) {
    this.body = new TextSink(endpoint.maxBytes);
    endpoint.pool.dispatch(request, this);
  }

  abort(): void {
    if (this.isOver) return;
    this.isOver = true;
    this.controller?.abort(ABORTED);
  }

  // undici calls this once it has a connection, just before it writes.
  onRequestStart(controller: Dispatcher.DispatchController): void {
    this.controller = controller;
    if (this.isOver) controller.abort(ABORTED);
  }

  onResponseStart(_controller: unknown, status: number, headers: IncomingHttpHeaders): void {
    if (status < 200) return;
    this.status = status;
    this.headers = headers;
    if (status >= 300) {
      this.redirectPath = this.pathToFollow();
      return;
    }
    this.listener.onHeaders?.(headers);
    if (!/^text\/event-stream/i.test(String(headers['content-type']))) return;
    this.events = new EventReader(this.endpoint.maxBytes, this.listener);
    this.pace = new Pace(this.controller!, this.events, this.listener.openRequests);
    this.listener.onStream?.();
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    if (this.isOver) return;
    if (this.pace) return this.pace.push(chunk);
    if (this.body.bytes + chunk.length <= this.endpoint.maxBytes) return this.body.push(chunk);
    this.abort();
    this.listener.onOversized('');
  }

  onResponseEnd(): void {
    if (this.isOver) return;
    const text = this.body.take();
    if (this.redirectPath) return this.follow(this.redirectPath);
    this.isOver = true;
    this.events?.end();
    this.listener.onEnd({ status: this.status, headers: this.headers, text, isStream: !!this.events });
  }

  onResponseError(_controller: unknown, error: Error): void {
    if (this.isOver) return;
    this.isOver = true;
    const failure = this.endpoint.breakdown(error, this.controller !== undefined);
    // undici reports a bad request before `dispatch` returns.
    queueMicrotask(() => this.listener.onFailure(failure));
  }

  private pathToFollow(): string | undefined {
    const { status, headers, request } = this;
    const keepsRequest = status === 307 || status === 308 || (request.method === 'GET' && status <= 303);
    if (!keepsRequest || typeof headers.location !== 'string' || this.redirects === MAX_REDIRECTS)
      return undefined;
    return this.endpoint.pathOf(headers.location, request.path);
  }

  private follow(path: string): void {
    this.redirects++;
    this.redirectPath = this.controller = undefined;
    this.request = { ...this.request, path };
    this.endpoint.pool.dispatch(this.request, this);
  }
}
