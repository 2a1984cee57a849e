import {
  INTERNAL_ERROR,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import {
  describeLimit,
  isJsonObject,
  type JsonObject,
  type Limits,
  parseJson,
  type RelayReply,
  SluiceError,
} from '@sluice/contracts';
import { InFlight } from '@sluice/runtime';
import { stopped } from '../failures/common-failures.ts';
import type { SecretMask } from '../failures/secret-mask.ts';
import { SourceFailure } from '../failures/source-failure.ts';
import { askSoleParty, Departed, type Party, soleParty } from './attribution.ts';
import { errorOf, responseIdIn, tidyGreeting, withoutNulls } from './envelope.ts';

export type Outcome = RelayReply | SourceFailure | SluiceError;

const EDGE_CHARS = 256;
const QUESTIONS = new Set(['elicitation/create', 'sampling/createMessage']);

export interface PendingRequest {
  id: RequestId;
  method: string;
  /** Unset for the SDK's own requests, whose answers it reads itself. */
  settle?: (outcome: Outcome) => void;
  party?: Party;
  /** Frees whatever waits for the answer. */
  abandon?: () => void;
}

/** What the three transports share: they know which requests are open, and forgive a loosely written envelope. */
export abstract class SourceTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  /** The source ended the connection. With no failure, it did so in good order. */
  onlost?: (failure?: SourceFailure) => void;
  /** Why the handshake or the connection failed. The SDK's own errors do not keep the cause. */
  failure?: SourceFailure;
  /** By the id as text, since some servers answer `"1"` to `1`. */
  protected readonly pending = new InFlight<string, PendingRequest>();
  protected closing?: Promise<void>;
  private readonly departed = new Departed();

  constructor(
    protected readonly limits: Limits,
    readonly mask: SecretMask,
  ) {}

  abstract start(): Promise<void>;
  /** A request's failure goes to `fail`; the promise never rejects. */
  protected abstract transmit(
    message: JSONRPCMessage,
    request?: PendingRequest,
    options?: TransportSendOptions,
  ): Promise<void>;
  protected abstract release(): Promise<void>;

  /** Holds open the stream on which an older server sends notices, if this transport has one. */
  listen?(onOpen: () => void): Promise<void>;
  useToken?(token: string): void;
  stderrTail?(): string | undefined;

  send(message: JSONRPCMessage, options?: TransportSendOptions): Promise<void> {
    if (!('method' in message)) return this.transmit(message);
    if (!('id' in message)) {
      if (message.method === 'notifications/cancelled') this.giveUp(message.params?.requestId);
      return this.transmit(message);
    }
    return this.sendRequest(message, { id: (message as JSONRPCRequest).id, method: message.method }, options);
  }

  sendRequest(
    message: JSONRPCMessage,
    request: PendingRequest,
    options?: TransportSendOptions,
  ): Promise<void> {
    this.pending.set(String(request.id), request);
    return this.transmit(message, request, options);
  }

  close(): Promise<void> {
    return this.closing ?? this.end(stopped());
  }

  protected lose(failure: SourceFailure, isOrderly: boolean): void {
    if (this.closing) return;
    const isHarmless = isOrderly && this.pending.size === 0;
    this.failure ??= failure;
    void this.end(failure);
    this.onlost?.(isHarmless ? undefined : failure);
  }

  /** Takes one JSON-RPC text. Anything else, such as a log line, is skipped. `related` is the request whose stream it came on. */
  protected receive(raw: string, related?: PendingRequest): void {
    // This also removes a byte order mark.
    const text = raw.trim();
    if ((text[0] !== '{' && text[0] !== '[') || !text.includes('"jsonrpc"')) return;
    let value: unknown;
    try {
      value = parseJson(text, this.limits.jsonDepth);
    } catch (error) {
      const id = responseIdIn(text.slice(0, EDGE_CHARS), text.slice(-EDGE_CHARS));
      return this.fail(
        id,
        new SluiceError('source_error', `The answer cannot be read. ${(error as Error).message}`),
      );
    }
    if (Array.isArray(value)) value.forEach((message) => this.accept(message, related));
    else this.accept(value, related);
  }

  protected failOversized(id: RequestId | undefined): void {
    const limit = describeLimit('resultBytes', this.limits.resultBytes);
    this.fail(
      id,
      new SluiceError(
        'result_too_large',
        `The source answered, but with more bytes than the limit of ${limit}.`,
      ),
    );
  }

  protected fail(id: RequestId | undefined, error: SourceFailure | SluiceError): void {
    const request = this.take(id);
    if (!request) return;
    if (request.settle) return request.settle(error);
    if (error instanceof SourceFailure && !this.closing && request.method !== 'subscriptions/listen')
      this.failure = error;
    this.onmessage?.({
      jsonrpc: '2.0',
      id: request.id,
      error: { code: INTERNAL_ERROR, message: error.message },
    });
  }

  protected answer(id: unknown, { result, error }: JsonObject): void {
    const request = this.take(id);
    if (!request) return;
    if (request.party) this.departed.answered(request.party);
    const reply = error
      ? { error: errorOf(error, this.mask) }
      : { result: isJsonObject(result) ? result : {} };
    if (request.settle) return request.settle(reply);
    if (reply.result) {
      reply.result =
        request.method === 'initialize' ? tidyGreeting(reply.result) : withoutNulls(reply.result);
    }
    this.onmessage?.({ jsonrpc: '2.0', id: request.id, ...reply } as JSONRPCMessage);
  }

  private accept(message: unknown, related: PendingRequest | undefined): void {
    if (!isJsonObject(message) || !('jsonrpc' in message)) return;
    const { id, method, params, result, error } = message;
    if (isJsonObject(result) || error) return this.answer(id, message);
    if (typeof method === 'string' && isJsonObject(params) && this.passOn(id, method, params, related))
      return;
    if (typeof method === 'string') {
      const tidy = {
        jsonrpc: '2.0',
        id: id ?? null,
        method,
        params: isJsonObject(params) ? withoutNulls(params) : null,
      };
      this.onmessage?.(withoutNulls(tidy) as JSONRPCMessage);
    } else {
      this.fail(
        id as RequestId,
        new SluiceError('source_error', 'The answer holds neither a result object nor an error.'),
      );
    }
  }

  /** Takes what is meant for a caller. The rest is the SDK's. */
  private passOn(
    id: unknown,
    method: string,
    params: JsonObject,
    related: PendingRequest | undefined,
  ): boolean {
    if (method === 'notifications/progress') {
      const { progressToken, ...progress } = withoutNulls(params);
      if (typeof progress.progress === 'number')
        this.pending.get(String(progressToken))?.party?.notify?.({ method, params: progress });
      return true;
    }
    if (method !== 'notifications/message' && !QUESTIONS.has(method)) return false;
    const candidates = related ? [related] : this.pending.values();
    const sentAt = performance.now();
    const stillOpen = (): Party[] => {
      const open = candidates.flatMap((each) => this.pending.get(String(each.id))?.party ?? []);
      return related ? open : this.departed.addTo(open, sentAt);
    };
    if (!QUESTIONS.has(method)) {
      soleParty(stillOpen())?.notify?.({ method, params: this.mask.json(params) as JsonObject });
      return true;
    }
    void askSoleParty(stillOpen, { method, params }).then(
      (reply) => this.closing ?? this.transmit({ jsonrpc: '2.0', id, ...reply } as JSONRPCMessage),
    );
    return true;
  }

  private giveUp(id: unknown): void {
    const request = this.take(id);
    if (request?.party) this.departed.gaveUp(request.party);
    request?.abandon?.();
  }

  private take(id: unknown): PendingRequest | undefined {
    if (typeof id !== 'number' && typeof id !== 'string') return undefined;
    return this.pending.take(String(id));
  }

  private end(failure: SourceFailure): Promise<void> {
    this.closing = this.release();
    const cutShort = failure.with({ reached: true });
    for (const { id } of this.pending.values()) this.fail(id, cutShort);
    this.onclose?.();
    return this.closing;
  }
}
