import type { JsonObject } from '@sluice/contracts';
import { eventually, onCleanUp } from '@sluice/testing';
import { beginRequest, http } from '../http.ts';

const VERSION = '2025-11-25';

/** A reply that may still be arriving. */
interface Reply {
  status: number;
  /** The JSON-RPC messages so far. */
  messages(): JsonObject[];
  /** The first message with this method, once it has come. */
  next(method: string): Promise<JsonObject>;
  /** The last message, once the reply is over. */
  ended: Promise<JsonObject | undefined>;
}

/** A session of the older era in which the test chooses the gateway for each request. */
export class WanderingSession {
  private sent = 0;

  private constructor(private readonly headers: Record<string, string>) {}

  static async open(
    gateway: string,
    token: string,
    capabilities: JsonObject = {},
  ): Promise<WanderingSession> {
    const headers = { accept: 'application/json, text/event-stream', authorization: `Bearer ${token}` };
    const params = { protocolVersion: VERSION, capabilities, clientInfo: { name: 'e2e', version: '1.0.0' } };
    const opened = await http(`${gateway}/mcp`, {
      headers,
      body: { jsonrpc: '2.0', id: 0, method: 'initialize', params },
    });
    return new WanderingSession({
      ...headers,
      'mcp-protocol-version': VERSION,
      'mcp-session-id': String(opened.headers['mcp-session-id']),
    });
  }

  /** Resolves with the response. */
  async ask(gateway: string, method: string, params: JsonObject = {}): Promise<JsonObject | undefined> {
    return (await this.post(gateway, { id: `request-${++this.sent}`, method, params })).ended;
  }

  post(gateway: string, message: JsonObject): Promise<Reply> {
    return this.send(gateway, 'POST', JSON.stringify({ jsonrpc: '2.0', ...message }));
  }

  /** Resolves once the reply has begun. */
  async send(gateway: string, method: string, body?: string): Promise<Reply> {
    const headers = { ...this.headers, ...(body && { 'content-type': 'application/json' }) };
    const response = await beginRequest(`${gateway}/mcp`, { method, headers }, body);
    onCleanUp(() => void response.destroy());
    let text = '';
    response.setEncoding('utf8').on('data', (more: string) => (text += more));
    const messages = (): JsonObject[] =>
      Array.from(text.matchAll(/^(?:data: )?(\{.*\})$/gm), ([, json]) => JSON.parse(json!) as JsonObject);
    const find = (wanted: string): JsonObject => {
      const found = messages().find((message) => message.method === wanted);
      if (!found) throw new Error(`No ${wanted} came:\n${text}`);
      return found;
    };
    return {
      status: response.statusCode!,
      messages,
      next: (wanted) => eventually(() => find(wanted)),
      ended: new Promise((resolve) => response.on('close', () => resolve(messages().at(-1)))),
    };
  }
}
