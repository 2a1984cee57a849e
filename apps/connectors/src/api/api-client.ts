import { type ApiRequest, isReadingMethod, SluiceError } from '@sluice/contracts';
import { EgressError, guardedAgent } from '@sluice/egress';
import { VERSION } from '@sluice/runtime';
import type { Dispatcher } from 'undici';
import { SourceFailure } from '../failures/source-failure.ts';
import { diagnoseNetwork } from '../http/diagnose-network.ts';
import type { ApiAddress } from './api-address.ts';
import { decompress } from './decompress.ts';
import { encodeBody } from './encode-body.ts';
import { type Answer, type Bounds, type Outgoing, RoundTrip } from './round-trip.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);

interface Placement {
  isConfined?: boolean;
  traceparent?: string;
  /** What goes before the request's path, if not the base path. */
  prefix?: string;
}

/** Kept-alive connections to an API, and to wherever its redirects lead. */
export class ApiClient {
  private readonly agent: Dispatcher;

  constructor(ownHost: string) {
    this.agent = guardedAgent([ownHost]);
  }

  /**
   * Only a read follows redirects, since a write was decided on for one path. If the caller `isConfined`, neither
   * does a read within the API's origin. Rejects with a `SourceFailure` or a `SluiceError`.
   */
  async send(
    address: ApiAddress,
    request: ApiRequest,
    bounds: Bounds,
    { isConfined = false, traceparent, prefix = address.basePath }: Placement,
  ): Promise<Answer> {
    const { method } = request;
    const { origin } = address.base;
    const headers = address.headersWith(request.headers);
    if (traceparent) headers.traceparent = traceparent;
    const payload =
      request.body === undefined ? undefined : await encodeBody(request.body, headers['content-type']);
    if (payload) headers['content-type'] = payload.type;
    const path = address.targetOf(prefix + request.path, request.query);
    let outgoing: Outgoing | undefined = { origin, method, path, headers, body: payload?.content };

    for (let hops = 0, isInside = true; ; hops++) {
      const answer = await this.roundTrip(address, outgoing, bounds);
      answer.isAnonymous = !isInside;
      const { location, 'content-encoding': encoding } = answer.headers;
      const mayFollow = REDIRECTS.has(answer.status) && isReadingMethod(method) && hops < MAX_REDIRECTS;
      const next = mayFollow && typeof location === 'string' ? URL.parse(location, answer.url) : null;
      const inner: string | undefined = next && isInside ? address.pathOf(next) : undefined;
      if (!next || (isConfined && next.origin === origin)) outgoing = undefined;
      else if (inner === undefined) outgoing = anonymously(address, next, outgoing);
      else
        outgoing = { origin, method, headers, path: address.targetOf(next.pathname, next.search.slice(1)) };
      isInside = inner !== undefined;
      if (outgoing) continue;
      if (encoding) answer.body = await decompress(answer.body, String(encoding), bounds.maxBytes);
      return answer;
    }
  }

  close(): Promise<void> {
    return this.agent.destroy();
  }

  private roundTrip({ mask }: ApiAddress, outgoing: Outgoing, bounds: Bounds): Promise<Answer> {
    const { origin, path } = outgoing;
    return new Promise((resolve, reject) => {
      const fail = (error: NodeJS.ErrnoException, reached: boolean): void => {
        if (error instanceof SluiceError) return reject(error);
        if (error instanceof EgressError) {
          return reject(
            new SluiceError('source_error', `The source's redirect was not followed. ${error.message}`),
          );
        }
        const diagnosis = diagnoseNetwork(
          error.code ?? '',
          mask.excerpt(error.message),
          mask.text(new URL(origin).host),
        );
        reject(new SourceFailure(diagnosis, { reached }));
      };
      this.agent.dispatch(outgoing, new RoundTrip(origin + path, bounds, resolve, fail));
    });
  }
}

/** Outside the base URL a request carries nothing of the source's, not even a credential that the redirect repeats. */
function anonymously(address: ApiAddress, url: URL, { origin, method }: Outgoing): Outgoing | undefined {
  const isAsSecure = url.protocol === 'https:' || (url.protocol === 'http:' && origin.startsWith('http:'));
  const place = url.origin + url.pathname;
  if (!isAsSecure || address.mask.isIn(place)) return undefined;
  const query = address.cleanQueryOf(url);
  return {
    origin: url.origin,
    method,
    path: url.pathname + (query && `?${query}`),
    headers: { 'user-agent': `sluice/${VERSION}` },
  };
}
