import { setTimeout as sleep } from 'node:timers/promises';
import { withConnection } from './connection.js';
import { timed } from './figures.js';
import { callEcho } from './scenarios.js';

/** The longest of `client`'s calls, made one after another until `work` is done. */
export function worstCallDuring(work, server, client, pauseMs) {
  return withConnection(server, async (connection) => {
    const call = () => callEcho(client, connection, server);
    await call();
    const state = { isDone: false, worstMs: 0 };
    const keepCalling = async () => {
      while (!state.isDone) {
        state.worstMs = Math.max(state.worstMs, await timed(call));
        if (pauseMs) await sleep(pauseMs);
      }
    };
    await Promise.all([keepCalling(), work().finally(() => (state.isDone = true))]);
    return state.worstMs;
  });
}
