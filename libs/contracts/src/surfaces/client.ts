import type { z } from 'zod';
import { type Problem, SluiceError } from '../core/errors.ts';
import type { Operation } from '../core/operation.ts';
import type { Page } from '../core/paging.ts';
import { type JsonObject, parseJson, stringifyJson } from '../json/exact-json.ts';
import { keepSessionKey, sessionKeyHeader } from '../people/browser-session.ts';
import type { Session } from '../people/sign-in.operations.ts';
import { PROFILE_HEADER } from '../sign-ins/profile.operations.ts';

export interface HttpRequest {
  url: URL;
  method: string;
  headers: Record<string, string>;
  body?: string;
}

export interface HttpResponse {
  status: number;
  contentType: string;
  text: string;
}

export interface ClientOptions {
  url: string;
  /** Without one, a browser's calls use the session that it signed in to. */
  token?: string;
  workspace: string;
  profile?: string;
  /** Makes the request with whatever the platform offers. */
  send(request: HttpRequest): Promise<HttpResponse>;
}

/** Calls operations over REST. A problem document becomes a `SluiceError`. */
export class SluiceClient {
  constructor(private readonly options: ClientOptions) {}

  async call<Input extends z.ZodObject, Output extends z.ZodType>(
    operation: Operation<Input, Output, unknown>,
    input: z.input<Input>,
  ): Promise<z.output<Output>> {
    const { status, contentType, text } = await this.options.send(this.requestFor(operation, input));
    if (contentType.startsWith('application/problem+json')) {
      const {
        code,
        detail,
        type: _type,
        title: _title,
        status: _status,
        ...extra
      } = parseJson(text) as Problem;
      throw new SluiceError(code, detail, extra);
    }
    if (status !== 200 || !contentType.startsWith('application/json')) {
      const cause = `${this.options.url} answered with HTTP ${status}, and not as Sluice does.`;
      throw new SluiceError('service_unavailable', cause);
    }
    const output = parseJson(text);
    const sessionKey = operation.opensSession && (output as Session).sessionKey;
    if (sessionKey) keepSessionKey(sessionKey);
    return output as z.output<Output>;
  }

  /** Every page of a list, in order. */
  async *pages<Input extends z.ZodObject, Item>(
    operation: Operation<Input, z.ZodType<Page<Item>>, unknown>,
    input: z.input<Input>,
  ): AsyncGenerator<Item[]> {
    let cursor: string | undefined;
    do {
      const page = await this.call(operation, { limit: 1000, ...input, cursor });
      yield page.items;
      cursor = page.nextCursor;
    } while (cursor !== undefined);
  }

  /** The items of every page. */
  async all<Input extends z.ZodObject, Item>(
    operation: Operation<Input, z.ZodType<Page<Item>>, unknown>,
    input: z.input<Input>,
  ): Promise<Item[]> {
    const items: Item[] = [];
    for await (const page of this.pages(operation, input)) items.push(...page);
    return items;
  }

  private requestFor(
    { method, path, pathFields, hasBody }: Operation<z.ZodObject, z.ZodType, unknown>,
    input: JsonObject,
  ): HttpRequest {
    const { url: origin, token, workspace, profile } = this.options;
    const values: JsonObject = { ...input, workspace };
    const url = new URL(
      path.replace(/:(\w+)/g, (_parameter, name: string) => pathSegment(name, values[name])),
      origin,
    );
    const rest = Object.entries(input).filter(
      ([name, value]) => !pathFields.includes(name) && value !== undefined,
    );
    const headers = token ? { authorization: `Bearer ${token}` } : sessionKeyHeader();
    if (profile) headers[PROFILE_HEADER] = encodeURIComponent(profile);
    if (hasBody) {
      const body = stringifyJson(Object.fromEntries(rest));
      return { url, method, headers: { ...headers, 'content-type': 'application/json' }, body };
    }
    for (const [name, value] of rest) url.searchParams.set(name, String(value));
    return { url, method, headers };
  }
}

function pathSegment(name: string, value: unknown): string {
  // A URL drops these, which would select another route.
  if (value === '' || value === '.' || value === '..') {
    throw new SluiceError('invalid_input', `${name}: "${value}" is not a name.`);
  }
  return encodeURIComponent(String(value));
}
