import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { onCleanUp } from './clean-up.ts';

/** Makes `server` listen on a loopback port that the system picks. */
export async function listenOnLoopback(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** The same for an HTTP server, which ends at the clean-up with all its connections. */
export function serveOnLoopback(server: HttpServer): Promise<number> {
  onCleanUp(() => server.close().closeAllConnections());
  return listenOnLoopback(server);
}

/** A loopback port that was ours a moment ago, and on which nothing listens. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await once(server.close(), 'close');
  return port;
}
