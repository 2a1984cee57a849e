import { once } from 'node:events';
import { createServer } from 'node:http';
import type { Bus } from '@sluice/bus';
import { SluiceError } from '@sluice/contracts';

/** For a service that has no HTTP of its own. It lives as long as the process. */
export async function serveHealth(
  bus: Bus,
  host: string,
  port: number,
  isStopping: () => boolean,
): Promise<void> {
  const server = createServer(({ url }, response) => {
    if (url !== '/healthz' && url !== '/readyz')
      response.writeHead(404).end('Only /healthz and /readyz are here.\n');
    else if (url === '/readyz' && isStopping()) response.writeHead(503).end('The service is stopping.\n');
    else if (bus.isConnected) response.end('ok\n');
    else response.writeHead(503).end('NATS is not answering.\n');
  });
  await once(server.unref().listen(port, host), 'listening').catch(({ message }: Error) => {
    throw new SluiceError('invalid_setting', `--health-port cannot be used: ${message}`);
  });
}
