import * as z from 'zod';
import { SluiceError } from '../core/errors.ts';
import { parseInput } from '../core/parse-input.ts';
import { isJsonObject, type JsonObject } from '../json/exact-json.ts';
import { HeaderName, HeaderText } from '../sources/config-values.ts';
import { type ApiMethod, Method } from '../sources/kinds/api.ts';
import { normalizePath } from './api-path.ts';
import { assertNoOverride } from './overrides.ts';
import { requestOfRoute } from './request-of-route.ts';
import { percentEncode, writePairs } from './styles.ts';
import type { ToolRoute } from './tool-route.ts';

export const REQUEST_TOOL = 'request';

const UNSAFE_IN_QUERY = /[^\x21\x24-\x3b=\x3f-\x7e]/gu;

const RequestArguments = z.strictObject({
  method: Method.nullish(),
  path: z.string(),
  params: z.custom<JsonObject>(isJsonObject, 'Give an object of query parameters').nullish(),
  body: z.unknown().optional(),
  headers: z.record(HeaderName, HeaderText).nullish(),
  readOn: z
    .string()
    .regex(/^[\da-f]{32}\.\d{1,10}(\.\w{1,32})?$/, 'Give it exactly as the cut reply did')
    .nullish(),
});

/** A call of an API. The gateway decides on it, and connectors send it as it is. */
export interface ApiRequest extends JsonObject {
  method: ApiMethod;
  /** See `normalizePath`. */
  path: string;
  /** Encoded, without the question mark. */
  query: string;
  /** By lower-case name. */
  headers: Record<string, string>;
  body?: unknown;
  /** Asks for more of a reply that was cut. No write is sent for it. */
  readOn?: string;
}

export function isReadingMethod(method: string): boolean {
  return method === 'GET' || method === 'HEAD';
}

/** How approvals and the audit log name a call. */
export function endpointOf({ method, path }: ApiRequest): string {
  return `${method} ${path}`;
}

/** What a call of `request`, or of a typed tool with this route, comes to. Throws `invalid_input`. */
export function apiRequestOf(route: ToolRoute | undefined, args: JsonObject): ApiRequest {
  const given = parseInput(RequestArguments, route ? requestOfRoute(route, args) : args);
  const mark = given.path.indexOf('?');
  const ownQuery = mark < 0 ? '' : given.path.slice(mark + 1).replace(UNSAFE_IN_QUERY, percentEncode);
  const request: ApiRequest = {
    method: given.method ?? 'GET',
    path: normalizePath(mark < 0 ? given.path : given.path.slice(0, mark)),
    query: given.params ? [ownQuery, queryOf(given.params)].filter(Boolean).join('&') : ownQuery,
    headers: given.headers ? withLowerCaseNames(given.headers) : {},
    body: given.body ?? undefined,
    readOn: given.readOn ?? undefined,
  };
  if (request.body !== undefined && isReadingMethod(request.method)) {
    // Models fill in an empty one.
    if (request.body !== '' && JSON.stringify(request.body) !== '{}') {
      throw new SluiceError(
        'invalid_input',
        `body: A ${request.method} has none. Give query parameters in params.`,
      );
    }
    request.body = undefined;
  }
  // Models often pass JSON as a string.
  if (typeof request.body === 'string' && /^\s*[[{]/.test(request.body))
    request.headers['content-type'] ??= 'application/json';
  assertNoOverride(request);
  return request;
}

/** A list repeats its name, an object is written as `a[b]=c`, and null is left out. */
export function queryOf(params: JsonObject): string {
  return Object.entries(params)
    .flatMap(([name, value]) => {
      const isDeep = value === null || [value].flat().some(isJsonObject);
      return writePairs(name, value, { style: isDeep ? 'deepObject' : 'form', explode: true });
    })
    .join('&');
}

export function withLowerCaseNames(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
}
