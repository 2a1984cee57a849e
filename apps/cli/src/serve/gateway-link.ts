import http, { type IncomingMessage, type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { SluiceError } from '@sluice/contracts';
import { createParser } from 'eventsource-parser';
import { findTarget } from '../server/connection.ts';
import { unreachable } from '../server/send.ts';
import type { Target } from '../server/target.ts';

const MAX_ABSENCE_MS = 30_000;
const RETRY_PAUSE_MS = 200;
/** A container that restarts may also lose its name or its route. Any other failure to connect will not pass. */
const WHILE_AWAY = /^(ECONNREFUSED|ECONNRESET|ETIMEDOUT|EHOSTUNREACH|ENETUNREACH|ENOTFOUND|EAI_AGAIN)$/;
// Shorter than the gateway's, so that no request goes out on a connection that it is about to close.
const KEEP_ALIVE = { keepAlive: true, timeout: 30_000 };

/** The HTTP side of the bridge. It waits for a gateway that is restarting, wherever that comes back. */
export class GatewayLink {
  /** Set while there are signs that Sluice is away. A request then goes out only once Sluice has answered a probe. */
  isInDoubt = false;
  private readonly agents = { http: new http.Agent(KEEP_ALIVE), https: new https.Agent(KEEP_ALIVE) };
  private target: Target | undefined;

  constructor(
    private readonly path: string,
    private readonly key: string,
  ) {}

  /** Tries again only while nothing can have been delivered. */
  async open(options: RequestOptions, body?: string): Promise<IncomingMessage> {
    for (
      const giveUpAt = Date.now() + MAX_ABSENCE_MS;
      ;
      await sleep(RETRY_PAUSE_MS, null, { signal: options.signal })
    ) {
      try {
        this.target ??= findTarget({ ...process.env, SLUICE_TOKEN: this.key });
        if (this.isInDoubt) await this.assertPresent(this.target, options.signal);
        return await this.request(this.target, this.path, options, body);
      } catch (error) {
        const { code, cause } = error as { code?: string; cause?: { code?: string } };
        if (code !== 'service_unavailable' || (cause && !WHILE_AWAY.test(cause.code ?? ''))) throw error;
        this.target = undefined;
        if (Date.now() >= giveUpAt) throw error;
      }
    }
  }

  /** A proxy's failure does not say whether the request got through, so a call itself could not be sent again. */
  private async assertPresent(target: Target, signal: AbortSignal | undefined): Promise<void> {
    const probe = await this.request(target, '/healthz', { signal }).catch(() => undefined);
    if ((probe?.resume().statusCode ?? 500) >= 500) throw notRunning();
  }

  private request(
    { url, token }: Target,
    path: string,
    options: RequestOptions,
    body?: string,
  ): Promise<IncomingMessage> {
    const scheme = url.startsWith('https:') ? 'https' : 'http';
    const headers = {
      ...(options.headers as OutgoingHttpHeaders),
      authorization: `Bearer ${token}`,
      accept: 'application/json, text/event-stream',
      ...(body !== undefined && { 'content-type': 'application/json' }),
    };
    return new Promise((resolve, reject) => {
      const settings = { ...options, headers, agent: this.agents[scheme] };
      const outgoing = { http, https }[scheme].request(new URL(path, url), settings, resolve);
      let isConnected = false;
      outgoing.on('socket', (socket) => {
        if (outgoing.reusedSocket) isConnected = true;
        else socket.once(scheme === 'https' ? 'secureConnect' : 'connect', () => (isConnected = true));
      });
      outgoing.on('error', (cause) =>
        reject(isConnected ? cause : Object.assign(unreachable(new URL(url), cause), { cause })),
      );
      outgoing.end(body);
    });
  }
}

function notRunning(): SluiceError {
  return new SluiceError('service_unavailable', 'Sluice is not running. Start it with: sluice start');
}

/** Hands on each JSON-RPC message of a response as the text that it came in. */
export async function readMessages(
  response: IncomingMessage,
  onMessage: (json: string) => void,
): Promise<void> {
  const type = response.headers['content-type'] ?? '';
  if (type.startsWith('text/event-stream')) {
    const parser = createParser({ onEvent: ({ data }) => onMessage(data) });
    for await (const chunk of response.setEncoding('utf8')) parser.feed(chunk as string);
    return;
  }
  const body = await text(response);
  if (response.statusCode === 202) return;
  if (type.startsWith('application/json')) return onMessage(body);
  throw new Error(`HTTP ${response.statusCode}`);
}
