import {
  Client,
  CLIENT_CAPABILITIES_META_KEY,
  PROTOCOL_VERSION_META_KEY,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { JsonObject } from '@sluice/contracts';
import { eventually, onCleanUp } from '@sluice/testing';
import type { Actor } from './actor.ts';
import { beginRequest, http, type HttpReply } from './http.ts';

const CLIENT_INFO = { name: 'e2e', version: '1.0.0' };
const INITIALIZE = {
  jsonrpc: '2.0',
  id: 0,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: CLIENT_INFO },
};

export const CLIENTS = ['SDK 1.32', 'SDK 2.6 at 2025-11-25', 'SDK 2.6 at 2026-07-28'] as const;
type ClientName = (typeof CLIENTS)[number];

interface CallOptions {
  signal?: AbortSignal;
  onprogress?: (progress: object) => void;
}

interface McpClient {
  /** The SDK's own client, for all that the two versions spell alike. */
  sdk: Client | OlderClient;
  call: (name: string, input?: JsonObject, options?: CallOptions) => Promise<JsonObject>;
  toolNames(): Promise<string[]>;
}

interface ConnectOptions {
  path?: string;
  onToolsChanged?: () => void;
  capabilities?: { elicitation?: { form?: Record<string, never>; url?: Record<string, never> } };
}

/** Connects one of the official clients with the actor's key. Once this resolves, the client misses no notice. */
export async function connect(
  { server, token }: Actor,
  client: ClientName = 'SDK 1.32',
  { path = '/mcp', onToolsChanged, capabilities }: ConnectOptions = {},
): Promise<McpClient> {
  const url = new URL(path, server.url);
  let streamOpened: Promise<unknown> | undefined;
  const transport = {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
    // In the older era a client asks for its GET stream as it connects, and does not wait for it.
    fetch(address: string | URL, init?: RequestInit): Promise<Response> {
      const reply = fetch(address, init);
      if (init?.method === 'GET') streamOpened ??= reply;
      return reply;
    },
  };
  const listChanged = onToolsChanged && {
    tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged },
  };
  const mode = client === 'SDK 2.6 at 2026-07-28' ? { pin: '2026-07-28' } : 'legacy';
  const sdk =
    client === 'SDK 1.32'
      ? new OlderClient(CLIENT_INFO, { listChanged, capabilities })
      : new Client(CLIENT_INFO, { listChanged, capabilities, versionNegotiation: { mode } });
  onCleanUp(() => sdk.close());
  if (sdk instanceof OlderClient) await sdk.connect(new OlderTransport(url, transport));
  else await sdk.connect(new StreamableHTTPClientTransport(url, transport));
  if (mode === 'legacy')
    await eventually(() => streamOpened ?? Promise.reject(new Error('The client asked for no stream')));
  return {
    sdk,
    call: (name, input = {}, options) =>
      sdk instanceof OlderClient
        ? sdk.callTool({ name, arguments: input }, undefined, options)
        : sdk.callTool({ name, arguments: input }, options),
    toolNames: async () => (await sdk.listTools()).tools.map(({ name }) => name).sort(),
  };
}

/** Opens a 2025-11-25 session by hand, for the messages that no SDK would send or keep intact. */
export async function openSession({
  server,
  token,
}: Actor): Promise<(body: string | object, as?: Actor) => Promise<HttpReply>> {
  const headers: Record<string, string> = { accept: 'application/json, text/event-stream' };
  const post = (body: string | object, as?: Actor): Promise<HttpReply> =>
    http(`${server.url}/mcp`, { token: as?.token ?? token, headers, body });
  const opened = await post(INITIALIZE);
  headers['mcp-session-id'] = String(opened.headers['mcp-session-id']);
  headers['mcp-protocol-version'] = INITIALIZE.params.protocolVersion;
  await post({ jsonrpc: '2.0', method: 'notifications/initialized' });
  return post;
}

/** Opens a session and its GET stream, or a `subscriptions/listen` stream. Resolves once the reply has begun. */
export async function openStream(
  { server, token }: Actor,
  era: 'legacy' | 'modern' = 'legacy',
): Promise<{ status: number; text(): string; close(): void }> {
  const url = `${server.url}/mcp`;
  const headers: Record<string, string> = {
    accept: 'application/json, text/event-stream',
    authorization: `Bearer ${token}`,
  };
  let body: string | undefined;
  if (era === 'legacy') {
    headers['mcp-session-id'] = String(
      (await http(url, { headers, body: INITIALIZE })).headers['mcp-session-id'],
    );
  } else {
    const [method, version] = ['subscriptions/listen', '2026-07-28'];
    const _meta = { [PROTOCOL_VERSION_META_KEY]: version, [CLIENT_CAPABILITIES_META_KEY]: {} };
    Object.assign(headers, {
      'content-type': 'application/json',
      'mcp-method': method,
      'mcp-protocol-version': version,
    });
    body = JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method,
      params: { _meta, notifications: { toolsListChanged: true } },
    });
  }
  const response = await beginRequest(url, { method: body ? 'POST' : 'GET', headers }, body);
  let text = '';
  response.setEncoding('utf8').on('data', (more: string) => (text += more));
  const close = (): void => void response.destroy();
  onCleanUp(close);
  return { status: response.statusCode!, text: () => text, close };
}

export function toolCall(name: string, input: JsonObject = {}): JsonObject {
  return { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } };
}

/** The result with which Sluice refuses a call over MCP, for `toMatchObject`. */
export function refusal(code: string): JsonObject {
  return { isError: true, _meta: { 'sluice/error': { code } } };
}

/** How a call over MCP or REST ends: `ok`, or the code of its refusal. */
export function codeOf(call: Promise<JsonObject>): Promise<unknown> {
  return call.then(
    ({ _meta }: { _meta?: Record<string, { code: string }> }) => _meta?.['sluice/error']?.code ?? 'ok',
    ({ code }: { code: unknown }) => (code === -32_602 ? 'tool_not_found' : code),
  );
}
