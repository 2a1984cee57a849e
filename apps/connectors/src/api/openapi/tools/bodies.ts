import {
  FORM_TYPE,
  isJsonObject,
  type JsonObject,
  type RouteBody,
  type Serialization,
} from '@sluice/contracts';
import type { References } from '../document/references.ts';
import { Flaw } from '../flaw.ts';
import { type Declared, serializationOf } from './parameters.ts';

const JSON_TYPE = 'application/json';
const MULTIPART_TYPE = 'multipart/form-data';
/** Best first. */
const PREFERRED_TYPES = [
  /^application\/json\b/i,
  /[/+]json\b|\*\/\*/i,
  /urlencoded/i,
  /^multipart\/form-data/i,
  /^text\//i,
  /./,
];

/** A file, as `request` takes it. */
const FILE = {
  type: 'object',
  properties: {
    filename: { type: 'string' },
    contentType: { type: 'string' },
    text: { type: 'string' },
    base64: { type: 'string' },
  },
  required: ['filename'],
};

interface Body {
  route: RouteBody;
  schema: JsonObject;
}

/** 2.0 declares a body among the parameters. This gives the `requestBody` that 3.0 would have. */
export function requestBodyOf(parameters: Declared[], consumes: unknown): JsonObject | undefined {
  const types = [consumes].flat().filter((type) => typeof type === 'string');
  const whole = parameters.find((parameter) => parameter.in === 'body');
  if (whole) return { ...whole, content: { [bestOf(types) ?? JSON_TYPE]: { schema: whole.schema } } };

  const fields = parameters.filter((parameter) => parameter.in === 'formdata');
  if (fields.length === 0) return undefined;
  const isMultipart =
    fields.some(({ type }) => type === 'file') ||
    bestOf(types.filter((type) => type.includes('form')))?.startsWith('multipart');
  const required = fields.filter((field) => field.required === true).map(({ name }) => name);
  const properties = Object.fromEntries(fields.map((field) => [field.name, field]));
  const media = { schema: { type: 'object', properties, required }, encoding: properties };
  return { required: required.length > 0, content: { [isMultipart ? MULTIPART_TYPE : FORM_TYPE]: media } };
}

export function bodyOf(declared: unknown, references: References): Body | undefined {
  const requestBody = references.follow(declared) ?? {};
  if (!isJsonObject(requestBody)) throw new Flaw('its request body is not an object');
  const content = isJsonObject(requestBody.content) ? requestBody.content : {};
  const offered = bestOf(Object.keys(content));
  if (!offered) return undefined;
  const media = references.follow(content[offered]);
  const { schema: given, encoding } = isJsonObject(media) ? media : {};

  const route: RouteBody = { contentType: contentTypeOf(offered) };
  if (requestBody.required === true) route.required = true;
  let schema = isJsonObject(given) ? given : {};
  if (route.contentType === FORM_TYPE) {
    if (isJsonObject(encoding)) route.fields = fieldsOf(encoding);
  } else if (route.contentType === MULTIPART_TYPE) {
    schema = withFiles(schema, references);
  } else if (!/[/+]json\b/i.test(route.contentType)) {
    schema = { type: 'string', description: `The body as text, sent as ${route.contentType}.` };
  } else if ((references.follow(schema) as JsonObject | null)?.type === 'string') {
    route.quoted = true;
  }
  const { description } = requestBody;
  return { route, schema: description && !schema.description ? { ...schema, description } : schema };
}

function bestOf(types: string[]): string | undefined {
  return PREFERRED_TYPES.flatMap((pattern) => types.filter((type) => pattern.test(type)))[0];
}

function contentTypeOf(offered: string): string {
  const essence = offered.split(';', 1)[0]!.trim().toLowerCase();
  if (essence === FORM_TYPE || essence === MULTIPART_TYPE) return essence;
  if (!essence.includes('*')) return offered;
  if (/json|^\*/.test(essence)) return JSON_TYPE;
  return essence.startsWith('text/') ? 'text/plain' : 'application/octet-stream';
}

function fieldsOf(encoding: JsonObject): Record<string, Serialization> {
  const fields = Object.entries(encoding).flatMap(([name, how]): [string, Serialization][] => {
    if (!isJsonObject(how)) return [];
    const isJson = !how.style && typeof how.contentType === 'string' && how.contentType.includes('json');
    const field: Serialization = isJson ? { style: 'json', explode: false } : serializationOf(how, 'query');
    return field.style === 'form' && field.explode ? [] : [[name, field]];
  });
  return Object.fromEntries(fields);
}

/** The form's schema, with each binary field as a file. */
function withFiles(declared: unknown, references: References, depth: number = 0): JsonObject {
  const schema = references.follow(declared);
  if (!isJsonObject(schema)) return {};
  const form = { ...schema };
  if (isJsonObject(schema.properties)) {
    const fields = Object.entries(schema.properties).map(([name, field]) => [
      name,
      asFile(field, references) ?? field,
    ]);
    form.properties = Object.fromEntries(fields);
  }
  for (const keyword of depth < 2 ? ['allOf', 'anyOf', 'oneOf'] : []) {
    const parts = schema[keyword];
    if (Array.isArray(parts)) form[keyword] = parts.map((part) => withFiles(part, references, depth + 1));
  }
  return form;
}

function asFile(declared: unknown, references: References): JsonObject | undefined {
  const field = references.follow(declared);
  if (!isJsonObject(field) || field.readOnly === true) return undefined;
  if (isBinary(field)) return { ...FILE, description: field.description };
  return isBinary(references.follow(field.items)) ? { ...field, items: FILE } : undefined;
}

function isBinary(schema: unknown): boolean {
  if (!isJsonObject(schema)) return false;
  return (
    schema.type === 'file' ||
    schema.format === 'binary' ||
    (!!schema.contentMediaType && !schema.contentEncoding)
  );
}
