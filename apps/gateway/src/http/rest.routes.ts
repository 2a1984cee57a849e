import { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import {
  callTool,
  endSession,
  isJsonObject,
  isPublic,
  type JsonObject,
  LIBRARY_TOOLS,
  type Operation,
  OPERATIONS,
  type PublicOperation,
  type Session,
  SluiceError,
  stringifyJson,
  waitForApproval,
} from '@sluice/contracts';
import { Cancellation } from '@sluice/runtime';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { SessionCookies } from '../callers/session-cookies.ts';
import { Tools } from '../calls/tools.ts';
import { originOf } from '../monitoring/request-origin.ts';
import { Operations } from '../operations/operations.ts';
import { PublicOperations } from '../operations/public-operations.ts';
import { UnderWay } from '../stopping/under-way.ts';
import type { Routes } from './route.ts';
import { sliceResult } from './slice-result.ts';

/** A route for every operation in the contracts, and no other. */
@Injectable()
export class RestRoutes implements Routes {
  readonly underWay: UnderWay<{ cancellation: Cancellation }> = new UnderWay();

  constructor(
    private readonly operations: Operations,
    private readonly tools: Tools,
    private readonly publicOperations: PublicOperations,
    private readonly cookies: SessionCookies,
  ) {}

  addTo(app: FastifyInstance): void {
    for (const operation of OPERATIONS) {
      const { method, path: url, access } = operation;
      app.route({
        method,
        url,
        config: { access },
        handler: (request, reply) => this.answer(operation, request, reply),
      });
    }
  }

  private async answer(
    operation: Operation,
    request: FastifyRequest,
    reply: FastifyReply,
  ): Promise<string | Readable> {
    const cancellation = new Cancellation();
    const key = this.underWay.begin({ cancellation });
    try {
      const output = await this.run(operation, inputOf(operation, request), reply, cancellation);
      reply.header('content-type', 'application/json; charset=utf-8').header('cache-control', 'no-store');
      const slices = sliceResult(output);
      return slices ? Readable.from(slices) : stringifyJson(output);
    } finally {
      this.underWay.end(key);
    }
  }

  private async run(
    operation: Operation | PublicOperation,
    input: JsonObject,
    reply: FastifyReply,
    cancellation: Cancellation,
  ): Promise<unknown> {
    const { request } = reply;
    if (isPublic(operation)) {
      const output = await this.publicOperations.invoke(operation, input, request.ip);
      const isBrowser = operation.opensSession && (input.session ?? 'browser') === 'browser';
      return isBrowser ? this.cookies.set(reply, output as Session) : output;
    }
    if (operation === callTool || operation === waitForApproval)
      return this.callTool(operation, request, reply, input, cancellation);
    if (LIBRARY_TOOLS.has(operation.name))
      return (await this.callTool(operation, request, reply, input, cancellation)).structuredContent;
    const output = await this.operations.invoke(
      request.caller,
      operation,
      input,
      originOf(request.headers),
      request.ip,
    );
    if (operation === endSession && !request.headers.authorization) this.cookies.clear(reply);
    return output;
  }

  private async callTool(
    { name }: Operation,
    { caller, headers }: FastifyRequest,
    { raw }: FastifyReply,
    input: JsonObject,
    cancellation: Cancellation,
  ): Promise<JsonObject> {
    raw.on('close', () => raw.writableEnded || cancellation.abort());
    const answer = await this.tools.call(caller, {
      name,
      authorization: headers.authorization ?? this.cookies.authorizationOf(headers),
      arguments: input,
      isRoute: LIBRARY_TOOLS.has(name) || undefined,
      signal: cancellation,
      origin: originOf(headers),
    });
    if ('result' in answer) return answer.result;
    throw new SluiceError('source_error', answer.error.message, { error: answer.error });
  }
}

function inputOf(
  { hasBody, pathFields }: Operation,
  { body = {}, query, params }: FastifyRequest,
): JsonObject {
  const fields = hasBody ? body : query;
  if (!isJsonObject(fields)) throw new SluiceError('invalid_input', 'The body must be a JSON object.');
  const input = { ...fields };
  for (const name of pathFields) {
    const value = (params as JsonObject)[name];
    if ((input[name] ?? value) !== value) {
      throw new SluiceError('invalid_input', `${name}: The path gives it another value.`);
    }
    input[name] = value;
  }
  return input;
}
