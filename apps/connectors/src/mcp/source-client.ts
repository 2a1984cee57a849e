import { Client, type JSONRPCMessage } from '@modelcontextprotocol/client';
import { type JsonObject, type RelayReply, SluiceError } from '@sluice/contracts';
import { type CancelSignal, VERSION } from '@sluice/runtime';
import { stopped } from '../failures/common-failures.ts';
import type { Party } from './attribution.ts';
import { type Era, MODERN_VERSION } from './eras.ts';
import type { Outcome, SourceTransport } from './source-transport.ts';
import { unwrapResult } from './unwrap-result.ts';

/** Clear of the few ids that the SDK uses for its handshake. */
const FIRST_ID = 100;

/**
 * An older source learns these once, for all callers. Roots are left out: a server such as the filesystem's would
 * take an agent's roots in place of the folders that the admin chose. Some servers refuse named elicitation modes.
 */
const CAPABILITIES = { elicitation: {}, sampling: {} };

interface AskOptions {
  timeoutMs: number;
  signal?: CancelSignal;
  party?: Party;
  wantsProgress?: boolean;
  traceparent?: string;
  /** Overrides parts of the newer era's envelope for this request. */
  envelope?: JsonObject;
  headers?: Record<string, string>;
}

/**
 * The SDK's client, for the handshake and for what a source sends unasked. Sluice's own requests go straight to the
 * transport, since the SDK would check and trim their answers.
 */
export class SourceClient extends Client {
  private nextId = FIRST_ID;

  constructor(era: Era, discoverTimeoutMs?: number) {
    const mode = era === 'modern' ? { pin: MODERN_VERSION } : 'legacy';
    super(
      { name: 'sluice', version: VERSION },
      {
        capabilities: era === 'legacy' ? CAPABILITIES : {},
        versionNegotiation: { mode, probe: { timeoutMs: discoverTimeoutMs } },
      },
    );
  }

  /** Rejects with a `SourceFailure`, or with a `SluiceError` when only this request is at fault. */
  ask(method: string, params: JsonObject, options: AskOptions): Promise<RelayReply> {
    const { timeoutMs, signal, traceparent } = options;
    const headers = traceparent ? { ...options.headers, traceparent } : options.headers;
    if (traceparent)
      params = { ...params, _meta: { ...(params._meta as JsonObject | undefined), traceparent } };
    const transport = this.transport as SourceTransport | undefined;
    if (!transport) return Promise.reject(stopped().with({ stale: true }));
    if (signal?.aborted) return Promise.reject(cancelled());
    const id = this.nextId++;

    return new Promise((resolve, reject) => {
      const settle = (outcome: Outcome): void => {
        clearTimeout(timer);
        isSettled = true;
        signal?.removeEventListener('abort', cancel);
        const reply = 'result' in outcome ? unwrapResult(outcome, !!options.party?.ask) : outcome;
        if (reply instanceof Error) reject(reply);
        else resolve(reply);
      };
      const giveUp = (error: SluiceError): void => {
        const notice = this.withMeta({ requestId: id, reason: error.message });
        void transport.send({ jsonrpc: '2.0', method: 'notifications/cancelled', params: notice });
        settle(error);
      };
      const cancel = (): void => giveUp(cancelled());
      const expire = (): void => giveUp(timedOut(timeoutMs));
      let timer = setTimeout(expire, timeoutMs);
      let isSettled = false;
      const party = whileAsking(options.party, (isAsking) => {
        clearTimeout(timer);
        if (!isAsking && !isSettled) timer = setTimeout(expire, timeoutMs);
      });
      signal?.addEventListener('abort', cancel);
      const message: JSONRPCMessage = {
        jsonrpc: '2.0',
        id,
        method,
        params: this.withMeta(params, options.wantsProgress ? id : undefined, options.envelope),
      };
      void transport.sendRequest(message, { id, method, settle, party }, { headers });
    });
  }

  private withMeta(params: JsonObject, progressToken?: number, overrides?: JsonObject): JsonObject {
    const envelope = this._outboundMetaEnvelope();
    if (!envelope && !progressToken) return params;
    const meta: JsonObject = {
      ...(params._meta as JsonObject | undefined),
      ...envelope,
      ...(envelope && overrides),
    };
    if (progressToken) meta.progressToken = progressToken;
    return { ...params, _meta: meta };
  }
}

/** The time that a person takes to answer is not the source's. */
function whileAsking(party: Party | undefined, onChange: (isAsking: boolean) => void): Party | undefined {
  const ask = party?.ask;
  if (!ask) return party;
  let open = 0;
  return {
    ...party,
    ask: (request) => {
      onChange(++open > 0);
      return ask(request).finally(() => onChange(--open > 0));
    },
  };
}

function cancelled(): SluiceError {
  return new SluiceError('cancelled', 'The call was cancelled, and the source was told to stop.');
}

function timedOut(timeoutMs: number): SluiceError {
  const message = `The call timed out: the source did not answer within its tool timeout of ${timeoutMs} ms.`;
  return new SluiceError('timeout', message);
}
