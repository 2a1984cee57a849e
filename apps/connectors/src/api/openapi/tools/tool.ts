import {
  argumentOf,
  API_METHODS,
  isJsonObject,
  type JsonObject,
  type ToolDefinition,
  type ToolRoute,
} from '@sluice/contracts';
import { clip } from '../clip.ts';
import { Flaw } from '../flaw.ts';
import { InputSchema } from '../schemas/input-schema.ts';
import type { Shapes } from '../schemas/shapes.ts';
import { bodyOf, requestBodyOf } from './bodies.ts';
import type { Operation } from './operations.ts';
import { type Declared, declaredParameters, nameArguments, parameterOf } from './parameters.ts';

const MAX_SUMMARY_LENGTH = 300;
const MAX_DESCRIPTION_LENGTH = 1500;

interface ToolContext {
  document: JsonObject;
  shapes: Shapes;
  schemaBytes: number;
  /** Whether Sluice sets this parameter itself. */
  isSupplied(parameter: Declared): boolean;
}

/** Throws a `Flaw` if the operation cannot be called as the document has it. */
export function toolOf(name: string, operation: Operation, context: ToolContext): ToolDefinition {
  const { method, fields, shared } = operation;
  const { references } = context.shapes;
  if (!API_METHODS.some((known) => known === method))
    throw new Flaw(`Sluice does not send ${method} requests`);
  const own = references.follow(fields);
  if (!isJsonObject(own)) throw new Flaw('it is not an object');
  const path = templateOf(operation.path);

  const declared = declaredParameters([shared, own.parameters], references);
  const parameters = [
    ...pathParameters(path, declared),
    ...declared.filter((it) => !['path', 'body', 'formdata'].includes(it.in) && !context.isSupplied(it)),
  ].map(parameterOf);
  const requestBody = own.requestBody ?? requestBodyOf(declared, own.consumes ?? context.document.consumes);
  const body = method === 'GET' || method === 'HEAD' ? undefined : bodyOf(requestBody, references);

  const routes = parameters.map(({ route }) => route);
  nameArguments(routes, !!body);
  const route: ToolRoute = {
    method,
    path,
    ...(routes.length > 0 && { parameters: routes }),
    ...(body && { body: body.route }),
  };
  const inputs = parameters.map(({ route, schema }) => ({
    name: argumentOf(route),
    required: route.required,
    schema,
  }));
  if (body) inputs.push({ name: 'body', required: body.route.required, schema: body.schema });
  const inputSchema = new InputSchema(context.shapes, context.schemaBytes).build(
    inputs.map(({ name, schema }) => [name, schema]),
    inputs.filter(({ required }) => required).map(({ name }) => name),
  );
  return { name, description: descriptionOf(own, route), inputSchema, annotations: labelsOf(method), route };
}

/** Some documents add a fragment, to give one path several operations. */
function templateOf(key: string): string {
  const path = key.split('#', 1)[0]!.trim();
  if (/^(?:[a-z][\w+.-]*:)?\/\//i.test(path))
    throw new Flaw('its path is an address, not a path under the base URL');
  if (/(?:^|\/)(?:\.|%2e){1,2}(?:$|[/?])/i.test(path)) throw new Flaw('its path has a dot segment');
  if (/\?.*\{/.test(path) || /[{}]/.test(path.replace(/\{[^{}]+\}/g, ''))) {
    throw new Flaw('its path is not a valid template');
  }
  return path.startsWith('/') ? path : `/${path}`;
}

/** The template has the last word: documents forget to declare a parameter, or keep one that has gone. */
function pathParameters(path: string, declared: Declared[]): Declared[] {
  return [...new Set(path.match(/(?<=\{)[^{}]+/g))].map(
    (name) =>
      declared.find((it) => it.in === 'path' && it.name === name) ?? { name, in: 'path', type: 'string' },
  );
}

function descriptionOf(fields: JsonObject, { method, path }: ToolRoute): string {
  const summary = clip(fields.summary, MAX_SUMMARY_LENGTH);
  const description = clip(fields.description, MAX_DESCRIPTION_LENGTH);
  const parts = [description.startsWith(summary) ? '' : summary, description].filter(Boolean);
  return `${fields.deprecated === true ? 'Deprecated. ' : ''}${parts.join('\n\n') || `${method} ${path}`}`;
}

function labelsOf(method: string): JsonObject {
  if (method === 'GET' || method === 'HEAD') return { readOnlyHint: true };
  // A POST may do anything, so it claims nothing.
  const replaces = method === 'PUT' || method === 'DELETE';
  return { readOnlyHint: false, ...(replaces && { destructiveHint: true, idempotentHint: true }) };
}
