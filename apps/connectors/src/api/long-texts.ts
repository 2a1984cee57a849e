import {
  type ApiRequest,
  heldAt,
  isReadingMethod,
  type JsonObject,
  SluiceError,
  stringifyJson,
} from '@sluice/contracts';
import { newId, sha256 } from '@sluice/runtime';
import { LRUCache } from 'lru-cache';

const KEPT_MS = 600_000;
const MOST_KEPT_CHARS = 64 * 1024 * 1024;

const kept = new LRUCache<string, string>({
  maxSize: MOST_KEPT_CHARS,
  sizeCalculation: ({ length }) => length,
  ttl: KEPT_MS,
  ttlAutopurge: true,
});

/** Serves one connection's long replies in parts. A `readOn` is the text's digest, a position and the replica that keeps it. */
export class LongTexts {
  private readonly scope = newId('texts');

  constructor(
    private readonly partChars: number,
    private readonly instance?: string,
  ) {}

  /** The part of a fresh reply that the request asks for, and after it, if there is more, how to get that. */
  partsOf(text: string, request: ApiRequest): string[] {
    if (text.length <= this.partChars && !request.readOn) return [text];
    const digest = Buffer.from(sha256(text), 'base64url').toString('hex', 0, 16);
    if (request.readOn && !request.readOn.startsWith(digest)) {
      throw new SluiceError(
        'source_error',
        'The reply has changed since it was cut. Start again without readOn.',
      );
    }
    kept.set(this.keyOf(digest, request), text);
    return this.cut(text, digest, request);
  }

  /** Returns nothing for a read whose reply is no longer kept: it can be asked for again. */
  recall(request: ApiRequest): JsonObject | undefined {
    const [digest = ''] = request.readOn!.split('.');
    const text = kept.get(this.keyOf(digest, request));
    if (text !== undefined)
      return { content: this.cut(text, digest, request).map((part) => ({ type: 'text', text: part })) };
    if (isReadingMethod(request.method)) return undefined;
    throw new SluiceError(
      'source_error',
      `The rest of that reply is no longer kept. The ${request.method} was not sent again: look up its outcome with a GET.`,
    );
  }

  private keyOf(digest: string, { method, path }: ApiRequest): string {
    return `${this.scope} ${method} ${path} ${digest}`;
  }

  private cut(text: string, digest: string, { method, path, query, readOn }: ApiRequest): string[] {
    const start = Number(readOn?.split('.')[1] ?? 0);
    let end = start + this.partChars;
    if (end >= text.length) return [text.slice(start)];
    if (text.codePointAt(end - 1)! > 0xffff) end++;
    const next = stringifyJson({
      method,
      path: query ? `${path}?${query}` : path,
      readOn: this.instance ? heldAt(`${digest}.${end}`, this.instance) : `${digest}.${end}`,
    });
    return [
      text.slice(start, end),
      `The body is cut after ${end} of ${text.length} characters. To read on, which repeats no write, call this source's request tool with ${next}`,
    ];
  }
}
