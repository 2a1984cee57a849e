import { type IncomingHttpHeaders, type IncomingMessage, request, type RequestOptions } from 'node:http';
import { text } from 'node:stream/consumers';

export interface HttpOptions {
  method?: string;
  token?: string;
  headers?: Record<string, string>;
  /** A string is sent as it is. */
  body?: string | object;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
  /** The parsed body, or the last message of an event stream. */
  readonly json: unknown;
}

/** One request on a connection of its own. Resolves once the reply has begun. */
export function beginRequest(
  url: string | URL,
  options: RequestOptions,
  body?: string,
): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request(url, { ...options, agent: false }, resolve)
      .on('error', reject)
      .end(body);
  });
}

/** A request and its whole reply. Unlike `fetch`, it sends any Host and Origin. */
export async function http(url: string | URL, options: HttpOptions = {}): Promise<HttpReply> {
  const { token, body, method = body === undefined ? 'GET' : 'POST' } = options;
  const headers = {
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...options.headers,
  };
  const response = await beginRequest(
    url,
    { method, headers },
    typeof body === 'object' ? JSON.stringify(body) : body,
  );
  const received = await text(response);
  return {
    status: response.statusCode!,
    headers: response.headers,
    text: received,
    get json(): unknown {
      // An expression over a line of many megabytes can overflow the stack.
      const event = received.split('\n').findLast((line) => line.startsWith('data:'));
      return JSON.parse(event?.slice('data:'.length) ?? received);
    },
  };
}
