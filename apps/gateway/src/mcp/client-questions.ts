import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import {
  canAnswer,
  type InputRequest,
  isInputRequired,
  isJsonObject,
  type JsonObject,
  MAX_ANSWER_MS,
  type RelayReply,
  SluiceError,
} from '@sluice/contracts';
import type { Call } from '../calls/call.ts';
import type { Exchange } from './exchange.ts';

const MAX_ROUNDS = 50;

/**
 * Connectors put a source's questions as the newer era does, in an `input_required` result. A client of the older
 * era gets them as requests on its response stream instead, and its call goes on with the answers.
 */
@Injectable()
export class ClientQuestions {
  private readonly open = new Map<
    unknown,
    { sessionId: string | undefined; answer: (response: JsonObject) => void }
  >();

  async converse(
    exchange: Exchange,
    call: Call,
    first: RelayReply,
    goOn: (call: Call) => Promise<RelayReply>,
  ): Promise<RelayReply> {
    let reply = first;
    for (let round = 0; 'result' in reply && isInputRequired(reply.result); round++) {
      if (round === MAX_ROUNDS)
        throw new SluiceError('source_error', `The source asked for input more than ${MAX_ROUNDS} times.`);
      const { inputRequests, requestState } = reply.result;
      const asked = Object.entries(isJsonObject(inputRequests) ? inputRequests : {});
      const isAnswerable = ([, request]: [string, unknown]): boolean =>
        isJsonObject(request) && canAnswer(call.capabilities ?? {}, request as unknown as InputRequest);
      if (!asked.every(isAnswerable))
        throw new SluiceError(
          'source_error',
          'The source asks for input of a kind that your client does not support.',
        );
      const answers = asked.map(async ([key, request]) => [
        key,
        await this.ask(exchange, request as InputRequest),
      ]);
      const inputResponses = Object.fromEntries(await Promise.all(answers)) as JsonObject;
      // Also after a cancellation, which this takes to the source.
      reply = await goOn({ ...call, inputResponses, requestState: requestState as string });
    }
    return reply;
  }

  /** Takes a JSON-RPC response that a client posted. False if it answers no question that was put here. */
  answer(sessionId: string, { id, result, error }: JsonObject): boolean {
    const question = this.open.get(id);
    if (question?.sessionId !== sessionId) return false;
    question.answer(isJsonObject(result) ? result : { error });
    return true;
  }

  private ask({ visit, outlet, cancellation }: Exchange, request: InputRequest): Promise<JsonObject> {
    const id = randomUUID();
    const params = request.params?.mode === 'url' ? { elicitationId: id, ...request.params } : request.params;
    return new Promise((resolve) => {
      const answer = (response: JsonObject): void => {
        clearTimeout(expiry);
        cancellation.removeEventListener('abort', giveUp);
        this.open.delete(id);
        resolve(response);
      };
      const giveUp = (): void => answer({ error: { code: -32_000, message: 'The client did not answer.' } });
      const expiry = setTimeout(giveUp, MAX_ANSWER_MS - 5000);
      cancellation.addEventListener('abort', giveUp);
      this.open.set(id, { sessionId: visit.sessionId, answer });
      if (cancellation.aborted) giveUp();
      else outlet.request({ jsonrpc: '2.0', id, method: request.method, params });
    });
  }
}
