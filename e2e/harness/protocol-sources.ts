import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { serveOnLoopback } from '@sluice/testing';
import { notesOffer } from '../fixtures/notes-offer.js';
import { ProtocolServer } from '../fixtures/protocol-server.js';
import { projectFile } from './program.ts';
import { sendEvent } from './remote-source.ts';
import { Journal, type Source } from './source.ts';

type Era = 'legacy' | 'modern';

/** `fixtures/notes-offer.js`, as a process that Sluice runs. */
export function localNotes(era: Era): Source & Journal {
  const journal = new Journal();
  const args = [projectFile('e2e/fixtures/notes-server.js'), era, journal.file];
  return Object.assign(journal, { mcp: { transport: 'stdio' as const, command: process.execPath, args } });
}

/** An offer, served over streamable HTTP on a loopback port. */
export async function remoteOffer(era: Era, offer: object = notesOffer()): Promise<Source & Journal> {
  const journal = new Journal();
  const source = new ProtocolServer({ era, journal: journal.file }, offer);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const send = (message?: object): void => sendEvent(response, 'message', JSON.stringify(message));
    if (request.method === 'GET') {
      source.unasked = send;
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    }
    const message = (await json(request)) as { id: unknown };
    const cancellation = { method: 'notifications/cancelled', params: { requestId: message.id } };
    if (era === 'modern')
      response.on(
        'close',
        () => void (response.writableEnded || source.receive(cancellation as never, send)),
      );
    await source.receive(message as never, send);
    (response.headersSent ? response : response.writeHead(202)).end();
  }

  const server = createServer(
    (request, response) => void serve(request, response).catch(() => response.destroy()),
  );
  const url = `http://127.0.0.1:${await serveOnLoopback(server)}/mcp`;
  return Object.assign(journal, { mcp: { transport: 'http' as const, url, authType: 'none' as const } });
}
