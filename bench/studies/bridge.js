import { stdioClient } from '../clients.js';
import { timed } from '../figures.js';
import { runLoad } from '../load.js';
import { callEcho } from '../scenarios.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

/** The time to its first answer, the rate with 32 calls under way, and a lone call's time. */
export function measureBridge(targets, { rounds, seconds }) {
  return onNewInstalls(targets, rounds, SOURCES.stdio(), async (server) => {
    let client;
    const readyMs = await timed(async () => (client = await stdioClient(server, server.bridge(server.key))));
    const load = (count, length) => runLoad(server, Array(count).fill(client), callEcho, length);
    try {
      await load(32, seconds * 3);
      const { perSecond } = await load(32, seconds);
      return { perSecond, medianMs: (await load(1, seconds)).medianMs, readyMs };
    } finally {
      client.close();
    }
  });
}
