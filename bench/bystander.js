import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { legacyClient } from './clients.js';
import { withConnection } from './connection.js';
import { timed } from './figures.js';
import { callEcho } from './scenarios.js';

/**
 * The longest of an agent's calls, made one after another until `work` is done. They come from a thread of their
 * own, so that making and checking a large input does not count as waiting for Sluice.
 */
export async function worstCallDuring(work, { port, key, prefix }, pauseMs) {
  const worker = new Worker(import.meta.filename, { workerData: { server: { port, key, prefix }, pauseMs } });
  try {
    await once(worker, 'message');
    const [[worstMs]] = await Promise.all([
      once(worker, 'message'),
      work().then(() => worker.postMessage('done')),
    ]);
    return worstMs;
  } finally {
    await worker.terminate();
  }
}

async function keepCalling({ server, pauseMs }) {
  const client = await legacyClient(server);
  await withConnection(server, async (connection) => {
    const call = () => callEcho(client, connection, server);
    const state = { isDone: false, worstMs: 0 };
    await call();
    parentPort.once('message', () => (state.isDone = true)).postMessage('ready');
    while (!state.isDone) {
      state.worstMs = Math.max(state.worstMs, await timed(call));
      if (pauseMs) await sleep(pauseMs);
    }
    parentPort.postMessage(state.worstMs);
  });
}

if (!isMainThread) await keepCalling(workerData);
