import {
  canAnswer,
  type InputRequest,
  isJsonObject,
  type JsonObject,
  type JsonRpcError,
  type RelayReply,
} from '@sluice/contracts';
import { Cancellation } from '@sluice/runtime';
import type { CallContext } from '../connector.ts';
import { cannotAsk } from './cannot-ask.ts';

type Leg = RelayReply & { stillOpen?: true };

interface Question {
  request: InputRequest;
  answer: (reply: RelayReply) => void;
}

/**
 * A call to a source of the older era, which asks its questions while the call runs. To the caller it goes in legs,
 * as in the newer era: each ends with the result, or with the questions that are open.
 */
export class OpenCall {
  private readonly cancellation = new Cancellation();
  private readonly questions = new Map<string, Question>();
  private readonly outcome: Promise<RelayReply>;
  private asked = 0;
  private onQuestion: (() => void) | undefined;

  constructor(
    private readonly capabilities: JsonObject,
    private leg: CallContext | undefined,
    begin: (context: CallContext) => Promise<RelayReply>,
  ) {
    this.outcome = begin({
      deadline: leg!.deadline,
      origin: leg!.origin,
      signal: this.cancellation,
      update: (notice) => this.leg?.update?.(notice),
      ask: (request) => this.ask(request),
    }).finally(() => this.dismissQuestions());
    // It may fail between two legs, and the next one reports that.
    this.outcome.catch(() => {});
  }

  async nextLeg(context: CallContext, responses: unknown): Promise<Leg> {
    for (const [key, response] of Object.entries(isJsonObject(responses) ? responses : {})) {
      if (!isJsonObject(response)) continue;
      this.questions
        .get(key)
        ?.answer(response.error ? { error: response.error as JsonRpcError } : { result: response });
      this.questions.delete(key);
    }
    const abandon = (): void => this.abandon();
    this.leg = context;
    if (context.signal?.aborted) abandon();
    context.signal?.addEventListener('abort', abandon);
    try {
      return await Promise.race([this.outcome, this.openQuestions()]);
    } finally {
      context.signal?.removeEventListener('abort', abandon);
      this.leg = this.onQuestion = undefined;
    }
  }

  abandon(): void {
    this.dismissQuestions();
    this.cancellation.abort();
  }

  private async openQuestions(): Promise<Leg> {
    if (this.questions.size === 0) await new Promise<void>((resolve) => (this.onQuestion = resolve));
    const inputRequests = Object.fromEntries([...this.questions].map(([key, { request }]) => [key, request]));
    return { result: { resultType: 'input_required', inputRequests }, stillOpen: true };
  }

  private ask(request: InputRequest): Promise<RelayReply> {
    if (!canAnswer(this.capabilities, request))
      return Promise.resolve(cannotAsk('its client does not support this'));
    return new Promise((answer) => {
      this.questions.set(`question_${++this.asked}`, { request, answer });
      this.onQuestion?.();
    });
  }

  private dismissQuestions(): void {
    for (const { answer } of this.questions.values()) answer(cannotAsk('the call has ended'));
    this.questions.clear();
  }
}
