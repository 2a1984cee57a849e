import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { connect, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { listenOnLoopback, onCleanUp } from '@sluice/testing';

/**
 * A load balancer that remembers nothing: each request, even on a kept connection, goes to the next gateway that
 * accepts one. It changes no message, and sends none twice.
 */
export class RoundRobinProxy {
  url = '';
  private turn = 0;
  private readonly server = createServer(
    // The limits under test are the gateway's.
    { maxHeaderSize: 1 << 20, requireHostHeader: false, keepAliveTimeout: 0, requestTimeout: 0 },
    (incoming, outgoing) => void this.forward(incoming, outgoing),
  );

  constructor(private readonly ports: number[]) {}

  async start(): Promise<void> {
    this.url = `http://127.0.0.1:${await listenOnLoopback(this.server)}`;
    onCleanUp(() => this.stop());
  }

  stop(): void {
    this.server.close().closeAllConnections();
  }

  private async forward(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const socket = await this.connectToNext();
    if (!socket) return void outgoing.writeHead(502).end('No gateway is running.');
    if (outgoing.destroyed) return void socket.destroy();
    const { method, url: path, rawHeaders: headers } = incoming;
    const onward = request({ method, path, headers, createConnection: () => socket }, (reply) => {
      outgoing.writeHead(reply.statusCode!, reply.rawHeaders).flushHeaders();
      pipeline(reply, outgoing, () => {});
    });
    onward.on('error', () => outgoing.headersSent || outgoing.writeHead(502).end('The gateway hung up.'));
    outgoing.on('close', () => socket.destroy());
    incoming.pipe(onward);
  }

  private async connectToNext(): Promise<Socket | undefined> {
    const first = this.turn++ % this.ports.length;
    for (const port of [...this.ports.slice(first), ...this.ports.slice(0, first)]) {
      const socket = connect({ port, host: '127.0.0.1', noDelay: true });
      if (await once(socket, 'connect').catch(() => false)) return socket;
    }
    return undefined;
  }
}
