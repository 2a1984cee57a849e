import type { ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import { json } from 'node:stream/consumers';
import type { JsonObject } from '@sluice/contracts';
import { serveOnLoopback } from '@sluice/testing';
import { type Certificate, trustedCertificate } from './certificates.ts';

export const WEBHOOK_PATH = '/services/planted-hook-secret';

/** A webhook on a loopback port. `answer` learns how many messages have come. */
export async function webhookReceiver(
  answer: (response: ServerResponse, count: number) => unknown = (response) => response.end('ok'),
  certificate?: Certificate,
): Promise<{ url: string; received: JsonObject[] }> {
  const received: JsonObject[] = [];
  const server = createServer(certificate ?? (await trustedCertificate()), (request, response) => {
    void json(request).then((body) => {
      const message = { path: request.url, type: request.headers['content-type'], ...(body as JsonObject) };
      return answer(response, received.push(message));
    });
  });
  return { url: `https://127.0.0.1:${await serveOnLoopback(server)}${WEBHOOK_PATH}`, received };
}
