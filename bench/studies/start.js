import { setTimeout as sleep } from 'node:timers/promises';
import { megabytesOf } from '../processes.js';
import { SOURCES } from '../sources.js';
import { TARGETS } from '../targets.js';
import { interleave } from '../turns.js';

const SETTLE_MS = 1000;

/** From spawning a new install to its being ready, and its memory without its sources' once it is idle. */
export function measureStart(targets, { rounds }) {
  const gateways = targets.filter((target) => TARGETS[target].kind !== 'direct');
  return interleave(gateways, rounds, async (target) => {
    const server = await TARGETS[target].start(SOURCES.stdio());
    await sleep(SETTLE_MS);
    const idleMb = megabytesOf(server);
    await server.stop();
    return { readyMs: server.readyMs, idleMb };
  });
}
