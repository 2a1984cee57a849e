import { randomBytes } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { type Origin, tracing } from '@sluice/runtime';
import type { FastifyReply, FastifyRequest } from 'fastify';

export const REQUEST_ID = 'x-request-id';
const USABLE_ID = /^[\w.:-]{1,64}$/;
const PREFIX = randomBytes(6).toString('hex');
let made = 0;

/** Keeps the id that a proxy or client gave, or makes one, and tells the caller. */
export function identifyRequest({ headers }: FastifyRequest, reply: FastifyReply): void {
  const given = headers[REQUEST_ID];
  const id =
    typeof given === 'string' && USABLE_ID.test(given) ? given : `${PREFIX}-${(++made).toString(36)}`;
  headers[REQUEST_ID] = id;
  reply.header(REQUEST_ID, id);
}

/** MCP carries trace context in a request's `_meta`, and that goes before the header. */
export function originOf(headers: IncomingHttpHeaders, inMeta?: unknown): Origin {
  const requestId = headers[REQUEST_ID] as string;
  const traceparent = tracing.startSpan && (inMeta ?? headers.traceparent);
  return typeof traceparent === 'string' ? { requestId, traceparent } : { requestId };
}
