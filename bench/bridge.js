import { createInterface } from 'node:readline';
import { onNewInstalls, runLoad, timed } from './measure.js';
import { SCENARIOS } from './scenarios.js';
import { SOURCES } from './targets.js';

/** A client that talks to `sluice mcp serve` over its pipes. */
function stdioClient(server) {
  const child = server.spawn(['mcp', 'serve'], { SLUICE_KEY: server.key });
  const waiting = new Map();
  let lastId = 0;
  createInterface(child.stdout).on('line', (line) => {
    const reply = JSON.parse(line);
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  async function request(method, params) {
    const id = ++lastId;
    child.stdin.write(`{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}\n`);
    const { result, error } = await new Promise((resolve) => waiting.set(id, resolve));
    if (error) throw new Error(error.message);
    return result;
  }
  const clientInfo = { name: 'bench', version: '1.0.0' };
  return {
    open: () =>
      request('initialize', JSON.stringify({ protocolVersion: '2025-11-25', capabilities: {}, clientInfo })),
    call: (_connection, input) => request('tools/call', `{"name":"echo__echo","arguments":${input}}`),
    close: () => child.stdin.end(),
  };
}

/** The time to its first answer, the rate with 32 calls under way, and a lone call's time. */
export function measureBridge(targets, { rounds, seconds }) {
  return onNewInstalls(targets, rounds, SOURCES.stdio(), async (server) => {
    const client = stdioClient(server);
    const load = (count, length) => runLoad(server, Array(count).fill(client), SCENARIOS.legacy.step, length);
    try {
      const readyMs = await timed(client.open);
      await load(32, seconds * 3);
      const { perSecond } = await load(32, seconds);
      return { perSecond, medianMs: (await load(1, seconds)).medianMs, readyMs };
    } finally {
      client.close();
    }
  });
}
