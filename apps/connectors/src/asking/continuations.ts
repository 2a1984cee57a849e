import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@sluice/bus';
import {
  heldAt,
  isInputRequired,
  isJsonObject,
  type JsonRpcError,
  MAX_ANSWER_MS,
  type RelayReply,
  type RelayRequest,
  SluiceError,
  stringifyJson,
} from '@sluice/contracts';
import { Drain, Settings, sha256 } from '@sluice/runtime';
import { LRUCache } from 'lru-cache';
import type { CallContext } from '../connector.ts';
import { ConnectionPool } from '../pool/connection-pool.ts';
import { OpenCall } from './open-call.ts';

interface Waiting {
  binding: string;
  /** The first leg's, since a later one passes no approval. */
  meta: unknown;
  /** The call itself, still running at a source of the older era. */
  open?: OpenCall;
  /** Or the state that a source of the newer era wants back. */
  sourceState?: unknown;
}

/**
 * Calls that wait for their caller's answers. The caller's `requestState` is a random ticket that works once, for
 * the same caller, source, name and arguments. So it can be neither forged nor used to run an approved call twice.
 */
@Injectable()
export class Continuations {
  private readonly byCaller = new Map<string, LRUCache<string, Waiting>>();

  constructor(
    private readonly pool: ConnectionPool,
    private readonly settings: Settings,
    private readonly bus: Bus,
    drain: Drain,
  ) {
    drain.add({ isBusy: () => bus.hasReplicas && this.byCaller.size > 0 });
  }

  relay(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    const mayAsk = request.capabilities ?? request.params.requestState !== undefined;
    return mayAsk ? this.runLeg(request, context) : this.pool.relay(request, context);
  }

  private async runLeg(request: RelayRequest, context: CallContext): Promise<RelayReply> {
    const { params, capabilities = {} } = request;
    const waiting = params.requestState === undefined ? undefined : this.redeem(request);
    const refusal = waiting && !waiting.open && errorAmong(params.inputResponses);
    if (refusal) return { error: refusal };
    const meta = waiting ? waiting.meta : params._meta;
    const onward = { ...request, params: { ...params, _meta: meta, requestState: waiting?.sourceState } };
    const open =
      waiting?.open ?? new OpenCall(capabilities, context, (inner) => this.pool.relay(onward, inner));
    const reply = await open.nextLeg(context, waiting?.open && params.inputResponses);
    if ('error' in reply || !isInputRequired(reply.result)) return reply;

    const { requestState: sourceState } = reply.result;
    const ticket = heldAt(randomBytes(24).toString('base64url'), this.bus.instance);
    const rest = reply.stillOpen ? { open } : { sourceState };
    this.waitingOf(request.callerId).set(ticket, { binding: bindingOf(request), meta, ...rest });
    return { result: { ...reply.result, requestState: ticket } };
  }

  private redeem(request: RelayRequest): Waiting {
    const ticket = request.params.requestState as string;
    const tickets = this.byCaller.get(request.callerId);
    const waiting = tickets?.get(ticket);
    if (waiting?.binding !== bindingOf(request)) {
      throw new SluiceError(
        'invalid_request_state',
        'This requestState was used, has expired or belongs to another call. Make the call again without it.',
      );
    }
    tickets!.delete(ticket);
    return waiting;
  }

  private waitingOf(callerId: string): LRUCache<string, Waiting> {
    let tickets = this.byCaller.get(callerId);
    if (!tickets) {
      tickets = new LRUCache({
        max: this.settings.limits.callsAtOnce,
        ttl: MAX_ANSWER_MS,
        ttlAutopurge: true,
        disposeAfter: ({ open }, _ticket, reason): void => {
          if (reason !== 'delete') open?.abandon();
          if (this.byCaller.get(callerId)?.size === 0) this.byCaller.delete(callerId);
        },
      });
      this.byCaller.set(callerId, tickets);
    }
    return tickets;
  }
}

/** The newer era cannot tell a source that a question failed. It would only ask again, so the call ends. */
function errorAmong(responses: unknown): JsonRpcError | undefined {
  const answers = Object.values(isJsonObject(responses) ? responses : {});
  return answers.filter(isJsonObject).find(({ error }) => isJsonObject(error))?.error as
    | JsonRpcError
    | undefined;
}

function bindingOf({ source, method, params }: RelayRequest): string {
  return sha256(stringifyJson([source.id, method, params.name ?? params.uri, params.arguments ?? {}]));
}
