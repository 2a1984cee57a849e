import { randomInt } from 'node:crypto';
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

// Below the ports that the system hands out by itself, one of which any connection could take in the meantime.
const [FIRST_PORT, PORTS] = [11_000, 20_000];
let turn = randomInt(PORTS);

/** A loopback port that was ours a moment ago, and on which nothing listens. */
export async function freePort(): Promise<number> {
  const port = FIRST_PORT + (turn++ % PORTS);
  const server = createServer().listen(port, '127.0.0.1');
  try {
    await once(server, 'listening');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return freePort();
    throw error;
  }
  await once(server.close(), 'close');
  return port;
}
