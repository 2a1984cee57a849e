import {
  isJsonObject,
  type JsonObject,
  parseInput,
  queryOf,
  SluiceError,
  stringifyJson,
} from '@sluice/contracts';
import * as z from 'zod';

const JSON_TYPE = 'application/json';

const FilePart = z.strictObject({
  filename: z.string(),
  contentType: z.string().default('application/octet-stream'),
  text: z.string().default(''),
  base64: z.base64().optional(),
});

interface Payload {
  type: string;
  content: string | Buffer;
}

/** Writes a body as `type` says. Without one, it is JSON, or plain text if it is a string. */
export async function encodeBody(body: unknown, type: string | undefined): Promise<Payload> {
  if (typeof body === 'string') return { type: type ?? 'text/plain; charset=utf-8', content: body };
  if (type === undefined || /json/i.test(type))
    return { type: type ?? JSON_TYPE, content: stringifyJson(body) };
  if (isJsonObject(body) && /urlencoded/i.test(type)) return { type, content: queryOf(body) };
  if (isJsonObject(body) && /^multipart\/form-data/i.test(type)) return multipartOf(body);
  throw new SluiceError(
    'invalid_input',
    `body: For ${type}, give ${/form/i.test(type) ? 'an object' : 'a string'}.`,
  );
}

async function multipartOf(fields: JsonObject): Promise<Payload> {
  const form = new FormData();
  for (const [name, values] of Object.entries(fields)) {
    for (const value of [values].flat()) {
      if (isJsonObject(value) && 'filename' in value) {
        const { filename, contentType, text, base64 } = parseInput(FilePart, value);
        const content = base64 === undefined ? text : Buffer.from(base64, 'base64');
        form.append(name, new Blob([content], { type: contentType }), filename);
      } else if (value !== null) {
        form.append(name, typeof value === 'string' ? value : stringifyJson(value));
      }
    }
  }
  const encoded = new Response(form);
  return { type: encoded.headers.get('content-type')!, content: Buffer.from(await encoded.arrayBuffer()) };
}
