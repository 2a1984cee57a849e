import {
  type Dispatcher,
  fetch,
  type RequestInit as UndiciInit,
  type Response as UndiciResponse,
} from 'undici';
import { EgressError } from './egress-error.ts';
import { guardedAgent } from './guarded-agent.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const HARMLESS_HEADERS = new Set(['accept', 'user-agent']);

interface FetchPolicy {
  /** The host names, as in a URL, that may be private: those that an admin typed or trusted. */
  ownHosts?: readonly string[];
  /** Of the body, once it is decompressed. */
  maxBytes: number;
  /** For all of it: redirects and the body too. */
  timeoutMs: number;
}

export type GuardedFetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/**
 * `fetch` for addresses learned from outside. Only a GET or HEAD follows redirects, never from HTTPS to HTTP, and
 * its headers stay behind when it leaves the origin. The response is read whole. Rejects with an `EgressError`,
 * the signal's reason, or the socket's own error.
 */
export function guardedFetch({ ownHosts = [], maxBytes, timeoutMs }: FetchPolicy): GuardedFetch {
  return async (url, init = {}) => {
    const agent = guardedAgent(ownHosts);
    const stop = new AbortController();
    const onAbort = (): void => stop.abort(init.signal?.reason);
    const overdue = (): void =>
      stop.abort(new DOMException(`No answer within ${timeoutMs} ms.`, 'TimeoutError'));
    const timer = setTimeout(overdue, timeoutMs);
    init.signal?.addEventListener('abort', onAbort);
    try {
      init.signal?.throwIfAborted();
      return await readWhole(await follow(new URL(url), { ...init, signal: stop.signal }, agent), maxBytes);
    } catch (error) {
      throw (error as Error | undefined)?.cause ?? error;
    } finally {
      clearTimeout(timer);
      init.signal?.removeEventListener('abort', onAbort);
      await agent.destroy();
    }
  };
}

async function follow(url: URL, init: RequestInit, dispatcher: Dispatcher): Promise<UndiciResponse> {
  const mayFollow = (init.redirect ?? 'follow') === 'follow' && /^(GET|HEAD)$/i.test(init.method ?? 'GET');
  let headers = [...new Headers(init.headers)];
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    if (!/^https?:$/.test(url.protocol))
      throw new EgressError('EGRESS_SCHEME', 'The address is neither HTTP nor HTTPS.');
    const response = await fetch(url, { ...(init as UndiciInit), headers, dispatcher, redirect: 'manual' });
    const location = mayFollow && REDIRECTS.has(response.status) && response.headers.get('location');
    const next = location ? URL.parse(location, url.href) : null;
    if (!next) return response;
    await response.body?.cancel();
    if (url.protocol === 'https:' && next.protocol !== 'https:')
      throw new EgressError('EGRESS_SCHEME', 'A redirect leads away from HTTPS.');
    if (next.origin !== url.origin) headers = headers.filter(([name]) => HARMLESS_HEADERS.has(name));
    url = next;
  }
  throw new EgressError('EGRESS_REDIRECTS', `There are more than ${MAX_REDIRECTS} redirects.`);
}

async function readWhole(
  { body, status, headers, url }: UndiciResponse,
  maxBytes: number,
): Promise<Response> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > maxBytes)
      throw new EgressError('EGRESS_TOO_LARGE', `The answer is larger than ${maxBytes} bytes.`);
    chunks.push(chunk);
  }
  const whole = new Response(body && Buffer.concat(chunks), { status, headers: [...headers] });
  return Object.defineProperty(whole, 'url', { value: url });
}
