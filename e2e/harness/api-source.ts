import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { listenOnLoopback } from '@sluice/testing';
import { trustedCertificate } from './certificates.ts';

interface ApiCall {
  method: string;
  url: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** An HTTPS service that records each request. What `answer` returns is sent as JSON, unless it has replied itself. */
export async function apiSource(
  answer: (call: ApiCall, response: ServerResponse) => unknown,
): Promise<{ origin: string; seen: ApiCall[]; close(): void }> {
  const seen: ApiCall[] = [];
  const server = createServer(
    await trustedCertificate(),
    (request, response) =>
      void text(request).then((body) => {
        const call = { method: request.method!, url: request.url!, headers: request.headers, body };
        seen.push(call);
        const json = answer(call, response);
        if (!response.headersSent)
          response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(json));
      }),
  );
  const origin = `https://127.0.0.1:${await listenOnLoopback(server.unref())}`;
  return { origin, seen, close: () => server.close().closeAllConnections() };
}
