import { describeLimit, SluiceError, stringifyJson } from '@sluice/contracts';
import { toSluiceError } from '@sluice/runtime';
import type { FastifyError, FastifyReply, FastifyRequest } from 'fastify';
import { originOf } from '../monitoring/request-origin.ts';

/** Gives Fastify's own refusals a code, and sets the status and headers that go with an error. */
export function prepareErrorReply(thrown: Error, request: FastifyRequest, reply: FastifyReply): SluiceError {
  const error = fromFastify(thrown, request) ?? toSluiceError(thrown, originOf(request.headers).requestId);
  reply.code(error.mapping.status);
  if (error.code === 'unauthenticated') reply.header('www-authenticate', 'Bearer realm="sluice"');
  if (error.code === 'rate_limited') reply.header('retry-after', error.extra?.retryAfterSeconds);
  // Fastify would hang up, and a client that is still sending would see a broken pipe in place of the refusal.
  if (error.code === 'request_too_large') reply.removeHeader('connection');
  return error;
}

export function sendProblem(thrown: Error, request: FastifyRequest, reply: FastifyReply): void {
  const problem = prepareErrorReply(thrown, request, reply).toProblem();
  void reply.type('application/problem+json').send(stringifyJson(problem));
}

function fromFastify(
  { statusCode, message }: Partial<FastifyError>,
  request: FastifyRequest,
): SluiceError | undefined {
  if (statusCode === 413) {
    const limit = describeLimit('requestBytes', request.routeOptions.bodyLimit);
    return new SluiceError(
      'request_too_large',
      `The request body is larger than the limit in bytes, ${limit}.`,
    );
  }
  if (statusCode === 415) {
    return new SluiceError('unsupported_media_type', 'Send the body with "Content-Type: application/json".');
  }
  return statusCode && statusCode < 500 ? new SluiceError('invalid_input', `${message}.`) : undefined;
}
