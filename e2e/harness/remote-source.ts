import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { serveOnLoopback } from '@sluice/testing';
import { ScriptedServer } from '../fixtures/scripted-server.js';
import { type Certificate, trustedCertificate } from './certificates.ts';
import { Journal, type Script, type Source } from './source.ts';

interface RemoteScript extends Script {
  /** Streamable HTTP, the default, or the HTTP and SSE transport of 2024-11-05. */
  transport?: 'http' | 'sse';
  /** The token that it demands. It then serves HTTPS, unless `tls` is false. */
  bearer?: string;
  /** True for a certificate that Sluice trusts. */
  tls?: boolean | Certificate;
  /** It answers every request with this HTTP status. */
  status?: number;
  /** Where that status redirects to. */
  location?: string;
  /** It takes each call of this tool, and then drops the connection. */
  dropsAfter?: string;
}

type Serve = (request: IncomingMessage, body: string, response: ServerResponse) => Promise<unknown>;

/** A scripted server on a loopback port. It forgets its sessions on `restart`. */
export async function remoteSource(
  script: RemoteScript = {},
): Promise<Source & Journal & { url: string; restart(): void }> {
  const { transport = 'http', bearer, tls = bearer !== undefined, status, location } = script;
  const journal = new Journal();
  const scripted = new ScriptedServer({ name: 'scripted', journal: journal.file, ...script });
  const start = (): Serve => (transport === 'sse' ? overSse(scripted) : overStreamableHttp(scripted, script));
  let serve = start();

  const server = tls ? createTlsServer(tls === true ? await trustedCertificate() : tls) : createServer();
  server.on('request', (request: IncomingMessage, response: ServerResponse) => {
    const { headers } = request;
    const refusal = status ?? (bearer && headers.authorization !== `Bearer ${bearer}` ? 401 : undefined);
    if (refusal) {
      scripted.note({ method: 'refused', headers });
      // Careless servers repeat the credential that they turn down.
      response.writeHead(refusal, location ? { location } : {}).end(`Turned down: ${headers.authorization}`);
    } else {
      text(request)
        .then((body) => serve(request, body, response))
        .catch(() => response.destroy());
    }
  });
  const url = `${tls ? 'https' : 'http'}://127.0.0.1:${await serveOnLoopback(server)}/mcp`;

  const mcp = { transport, url, authType: bearer ? ('bearer' as const) : ('none' as const) };
  const restart = (): void => {
    serve = start();
    server.closeAllConnections();
  };
  return Object.assign(journal, { url, mcp, restart, secrets: bearer ? { token: bearer } : undefined });
}

export function sendEvent(response: ServerResponse, event: string, data: string): void {
  if (!response.headersSent) response.setHeader('content-type', 'text/event-stream');
  response.write(`event: ${event}\ndata: ${data}\n\n`);
}

function overStreamableHttp(scripted: ScriptedServer, { dropsAfter }: RemoteScript): Serve {
  const sessions = new Set<unknown>();
  return async ({ method, headers }, body, response) => {
    if (method !== 'POST') return response.writeHead(405).end();
    const { method: asked, params } = JSON.parse(body) as { method?: string; params?: { name?: string } };
    if (asked === 'initialize' && !scripted.modern) {
      const session = randomUUID();
      sessions.add(session);
      response.setHeader('mcp-session-id', session);
    } else if (!scripted.modern && !sessions.has(headers['mcp-session-id'])) {
      return response.writeHead(headers['mcp-session-id'] ? 404 : 400).end();
    }
    response.on('close', () => {
      if (!response.writableEnded && asked === 'tools/call') {
        scripted.note({ method: 'disconnected', name: params?.name });
      }
    });
    const send = (message: string): void => {
      if (dropsAfter && params?.name === dropsAfter) return void response.destroy();
      const isReply = message.startsWith('{"jsonrpc":"2.0","id"');
      if (response.headersSent || !isReply) sendEvent(response, 'message', message);
      else response.writeHead(200, { 'content-type': 'application/json' }).write(message);
    };
    await scripted.receive(body, send, headers);
    return (response.headersSent ? response : response.writeHead(202)).end();
  };
}

function overSse(scripted: ScriptedServer): Serve {
  const streams = new Map<string | undefined, ServerResponse>();
  return async ({ method, url, headers }, body, response) => {
    if (method === 'GET') {
      const endpoint = `/messages?session=${randomUUID()}`;
      streams.set(endpoint, response);
      return sendEvent(response, 'endpoint', endpoint);
    }
    const stream = streams.get(url);
    response.writeHead(stream ? 202 : 405).end();
    return (
      stream && scripted.receive(body, (message: string) => sendEvent(stream, 'message', message), headers)
    );
  };
}
