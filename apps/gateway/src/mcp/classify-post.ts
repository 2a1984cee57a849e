import type { IncomingHttpHeaders } from 'node:http';
import {
  CLIENT_CAPABILITIES_META_KEY,
  isJSONRPCResponse,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import { isJsonObject, type JsonObject } from '@sluice/contracts';
import { type Era, MODERN_VERSION } from './visit.ts';

export const HEADER_MISMATCH = -32_020;
const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);
const BASE64_VALUE = /^=\?base64\?(.*)\?=$/;

/** The JSON-RPC error for a POST that breaks the transport's rules. It goes out with HTTP 400. */
interface Rejection extends JsonObject {
  code: number;
  message: string;
  data?: unknown;
}

/** Which era a POST speaks, or why it is refused. */
export function classifyPost(headers: IncomingHttpHeaders, body: unknown): Era | Rejection {
  const isBatch = Array.isArray(body) && body.length > 0;
  if (isBatch ? !body.every(isMessage) : !isMessage(body)) {
    return { code: ProtocolErrorCode.InvalidRequest, message: 'The body is not a JSON-RPC 2.0 message.' };
  }
  const message = body as Partial<JSONRPCRequest>;
  const inHeader = headers['mcp-protocol-version'] as string | undefined;
  const inBody = message.params?._meta?.[PROTOCOL_VERSION_META_KEY];
  if (inBody === undefined && inHeader !== MODERN_VERSION) {
    const known = inHeader === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(inHeader);
    return known || message.method === 'initialize'
      ? 'legacy'
      : unsupported(inHeader, SUPPORTED_PROTOCOL_VERSIONS);
  }
  if (!message.method) {
    return {
      code: ProtocolErrorCode.InvalidRequest,
      message: `Revision ${MODERN_VERSION} takes no batch or response.`,
    };
  }
  return (message.id !== undefined && rejectionOf(headers, message as JSONRPCRequest)) || 'modern';
}

function isMessage(value: unknown): boolean {
  if (!isJsonObject(value) || value.jsonrpc !== '2.0') return false;
  const { id, method, params } = value;
  if (typeof method !== 'string') return isJSONRPCResponse(value);
  return (
    (id === undefined || typeof id === 'string' || Number.isInteger(id)) &&
    (params === undefined ||
      (isJsonObject(params) && (params._meta === undefined || isJsonObject(params._meta))))
  );
}

function rejectionOf(
  headers: IncomingHttpHeaders,
  { method, params }: JSONRPCRequest,
): Rejection | undefined {
  const meta = params?._meta ?? {};
  const version = meta[PROTOCOL_VERSION_META_KEY];
  if (typeof version !== 'string' || !isJsonObject(meta[CLIENT_CAPABILITIES_META_KEY])) {
    const message = `params._meta needs ${PROTOCOL_VERSION_META_KEY} and ${CLIENT_CAPABILITIES_META_KEY}.`;
    return { code: ProtocolErrorCode.InvalidParams, message };
  }
  if (headers['mcp-protocol-version'] !== version) return mismatch('MCP-Protocol-Version');
  if (version !== MODERN_VERSION) return unsupported(version, []);
  if (headers['mcp-method'] !== method) return mismatch('Mcp-Method');
  const name = params?.[NAME_FIELDS.get(method) ?? ''];
  if (typeof name !== 'string') return undefined;
  return decodeHeader(headers['mcp-name'] as string | undefined) === name ? undefined : mismatch('Mcp-Name');
}

/** Gives null, which matches no value, for Base64 that a stricter reader would refuse or read otherwise. */
export function decodeHeader(header: string | undefined): string | null | undefined {
  const encoded = header === undefined ? undefined : BASE64_VALUE.exec(header)?.[1];
  if (encoded === undefined) return header;
  const bytes = Buffer.from(encoded, 'base64');
  return bytes.toString('base64') === encoded ? bytes.toString() : null;
}

export function mismatch(header: string): Rejection {
  return { code: HEADER_MISMATCH, message: `The ${header} header is missing or differs from the body.` };
}

/** The older revisions are of use only to a request in their form, which names no version in `_meta`. */
function unsupported(requested: string, older: string[]): Rejection {
  return {
    code: ProtocolErrorCode.UnsupportedProtocolVersion,
    message: `Unsupported protocol version: ${requested}`,
    data: { supported: [MODERN_VERSION, ...older], requested },
  };
}
