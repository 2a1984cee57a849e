import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream';
import { type JsonObject, stringifyJson } from '@sluice/contracts';
import { sliceResult } from '../http/slice-result.ts';
import { REQUEST_ID } from '../monitoring/request-origin.ts';
import { serializeResponse } from './serialize-response.ts';

const MAX_UNSENT_BYTES = 1024 * 1024;
const EVENT_STREAM = {
  'content-type': 'text/event-stream',
  'cache-control': 'no-store',
  'x-accel-buffering': 'no',
};

/** One HTTP response. It is plain JSON unless something has to be sent ahead of the answer. */
export class Outlet {
  /** False for a batch, whose answers go out together. */
  mayStream = true;
  private streaming = false;

  constructor(
    private readonly response: ServerResponse,
    private readonly headers?: OutgoingHttpHeaders,
  ) {}

  /** Calls back if the client leaves before the end. */
  onAbandoned(listener: () => void): void {
    if (this.response.destroyed) listener();
    else this.response.on('close', () => this.response.writableEnded || listener());
  }

  /** Drops the notification rather than pile it up for a client that does not read. */
  notify(notification: JsonObject): void {
    this.write(eventOf(notification));
  }

  /** A question to the client, which is never dropped. */
  request(message: JsonObject): void {
    this.open();
    this.response.write(eventOf(message));
  }

  /** Keeps proxies and clients from giving up on a quiet response. */
  keepAlive(): void {
    this.write(':\n\n');
  }

  answer(message: JsonObject | JsonObject[], status: number = 200): void {
    const { response } = this;
    const slices = sliceResult((message as JsonObject).result, message);
    if (slices) return this.pour(slices, status);
    const parts = serializeResponse(message);
    if (this.streaming) {
      parts.unshift('event: message\ndata: ');
      parts.push('\n\n');
    } else {
      const length = parts.reduce((sum, part) => sum + Buffer.byteLength(part), 0);
      this.writeHead(status, { 'content-type': 'application/json', 'content-length': length });
    }
    const last = parts.pop();
    for (const part of parts) response.write(part);
    response.end(last);
  }

  /** Ends without an answer, as a cancelled request must. */
  close(): void {
    this.open();
    this.response.end();
  }

  /** Sends the slices as fast as the client reads them, and nothing between them. */
  private pour(slices: Iterable<string>, status: number): void {
    this.mayStream = false;
    if (!this.streaming) this.writeHead(status, { 'content-type': 'application/json' });
    // The only failure is that the client has left.
    pipeline(this.streaming ? asEvent(slices) : slices, this.response, () => {});
  }

  private write(text: string): void {
    if (!this.mayStream || this.response.writableEnded || this.response.writableLength > MAX_UNSENT_BYTES)
      return;
    this.open();
    this.response.write(text);
  }

  private open(): void {
    if (!this.streaming) this.writeHead(200, { ...EVENT_STREAM });
    this.streaming = true;
  }

  /** All at once: after a `setHeader`, Node takes a slower way. */
  private writeHead(status: number, headers: OutgoingHttpHeaders): void {
    headers[REQUEST_ID] = this.response.req.headers[REQUEST_ID];
    this.response.writeHead(status, Object.assign(headers, this.headers));
  }
}

function* asEvent(slices: Iterable<string>): Generator<string> {
  yield 'event: message\ndata: ';
  yield* slices;
  yield '\n\n';
}

function eventOf(message: JsonObject): string {
  return `event: message\ndata: ${stringifyJson(message)}\n\n`;
}
