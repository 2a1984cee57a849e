import { setTimeout as sleep } from 'node:timers/promises';
import { legacyClient } from '../clients.js';
import { Connection, withConnection } from '../connection.js';
import { megabytesOf } from '../processes.js';
import { callEcho } from '../scenarios.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const SESSIONS = 1000;
const SETTLE_MS = 1000;

async function openAndIdle(server, streams) {
  const client = await legacyClient(server);
  await withConnection(server, (connection) => callEcho(client, connection, server));
  const stream = new Connection(server.port);
  streams.push(stream);
  const head = await client.listen(stream);
  if (!head.startsWith('HTTP/1.1 200')) throw new Error(`no stream: ${head.slice(0, 200)}`);
}

/** The memory that sessions add when each makes one call and then holds its GET stream open. */
export function measureIdle(targets, { rounds }) {
  return onNewInstalls(targets, rounds, SOURCES.stdio(), async (server) => {
    const streams = [];
    const megabytesWith = async (count) => {
      while (streams.length < count) await openAndIdle(server, streams);
      await sleep(SETTLE_MS);
      return megabytesOf(server);
    };
    try {
      const beforeMb = await megabytesWith(1);
      return { addedMb: (await megabytesWith(1 + SESSIONS)) - beforeMb };
    } finally {
      for (const stream of streams) stream.close();
    }
  });
}
