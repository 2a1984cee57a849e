import { SluiceError } from '../core/errors.ts';
import { isJsonObject, type JsonObject, stringifyJson } from '../json/exact-json.ts';
import { percentEncode, writePairs, writeValue } from './styles.ts';
import type { RouteBody, RouteParameter, Serialization, ToolRoute } from './tool-route.ts';

export const FORM_TYPE = 'application/x-www-form-urlencoded';
const FORM_FIELD: Serialization = { style: 'form', explode: true };

/** The arguments of `request` that a typed call stands for. The path is encoded and holds the query. */
interface RoutedRequest extends JsonObject {
  method: string;
  path: string;
  /** With a body, they include `content-type`. */
  headers: Record<string, string>;
  body?: unknown;
}

/** Throws `invalid_input`. Values are the API's to judge; what is checked is that each has its place. */
export function requestOfRoute(route: ToolRoute, args: JsonObject): RoutedRequest {
  assertKnown(route, args);
  const [template = '', ...query] = route.path.split('?');
  const segments = new Map<string, string>();
  const headers: Record<string, string> = {};
  const cookies: string[] = [];
  for (const parameter of route.parameters ?? []) {
    const { name } = parameter;
    const value = valueOf(argumentOf(parameter), parameter.required, args);
    if (value === undefined) continue;
    if (parameter.in === 'path') segments.set(name, pathValue(parameter, value));
    else if (parameter.in === 'header') headers[name] = writeValue(name, value, parameter, String);
    else (parameter.in === 'query' ? query : cookies).push(...writePairs(name, value, parameter));
  }
  if (cookies.length > 0) headers.cookie = cookies.join('; ');

  const path = template.replace(/\{([^{}]+)\}/g, (_, name: string) => segments.get(name) ?? '');
  if (/(?:^|\/|%2F|%5C)\.\.?(?:$|\/|%2F|%5C)/.test(path)) {
    throw new SluiceError('invalid_input', 'A path parameter cannot be or hold the segment "." or "..".');
  }
  const request = {
    method: route.method,
    path: query.length > 0 ? `${path}?${query.join('&')}` : path,
    headers,
  };
  const body = route.body && valueOf('body', route.body.required, args);
  if (!route.body || body === undefined) return request;
  headers['content-type'] = route.body.contentType;
  if (route.body.quoted) return { ...request, body: stringifyJson(body) };
  return { ...request, body: route.body.contentType === FORM_TYPE ? formOf(route.body, body) : body };
}

export function argumentOf({ argument, name }: RouteParameter): string {
  return argument ?? name;
}

/** A misspelt filter that was dropped in silence would widen a search, or a deletion. */
function assertKnown({ parameters = [], body }: ToolRoute, args: JsonObject): void {
  const known = [...parameters.map(argumentOf), ...(body ? ['body'] : [])];
  const unknown = Object.keys(args).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const takes = known.length > 0 ? known.join(', ') : 'none';
  throw new SluiceError(
    'invalid_input',
    `The tool has no argument ${JSON.stringify(unknown.slice(0, 100))}. It takes: ${takes}.`,
  );
}

/** Models send null for what they mean to leave out. */
function valueOf(name: string, isRequired: boolean | undefined, args: JsonObject): unknown {
  const value = Object.hasOwn(args, name) ? (args[name] ?? undefined) : undefined;
  if (value === undefined && isRequired)
    throw new SluiceError('invalid_input', `The argument ${name} is required.`);
  return value;
}

/** An empty one would turn a call on one item into a call on the whole collection. */
function pathValue(parameter: RouteParameter, value: unknown): string {
  const text = writeValue(parameter.name, value, parameter, percentEncode);
  if (text !== '') return text;
  throw new SluiceError('invalid_input', `The argument ${argumentOf(parameter)} cannot be empty.`);
}

function formOf({ fields = {} }: RouteBody, body: unknown): unknown {
  if (!isJsonObject(body)) return body;
  return Object.entries(body)
    .flatMap(([name, value]) =>
      value === null ? [] : writePairs(name, value, Object.hasOwn(fields, name) ? fields[name]! : FORM_FIELD),
    )
    .join('&');
}
