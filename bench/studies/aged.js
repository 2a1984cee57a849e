import { legacyClient } from '../clients.js';
import { median } from '../figures.js';
import { fillLog } from '../full-log.js';
import { runLoad } from '../load.js';
import { callEcho } from '../scenarios.js';
import { SOURCES } from '../sources.js';
import { TARGETS } from '../targets.js';
import { onNewInstalls } from '../turns.js';

/** The call rate of an install with a full log, over that of a new one. They take turns. */
export function measureAged(targets, { rounds, seconds }) {
  return onNewInstalls(targets, 1, SOURCES.stdio(), async (aged, target) => {
    await fillLog(aged);
    const fresh = await TARGETS[target].start(SOURCES.stdio());
    const rateOf = async (server, length) =>
      (await runLoad(server, Array(32).fill(await legacyClient(server)), callEcho, length)).perSecond;
    try {
      for (const server of [aged, fresh]) await rateOf(server, seconds * 3);
      const pairs = [];
      while (pairs.length < rounds * 3)
        pairs.push([await rateOf(aged, seconds), await rateOf(fresh, seconds)]);
      return {
        perSecond: median(pairs.map(([rate]) => rate)),
        overFresh: median(pairs.map(([full, empty]) => full / empty)),
      };
    } finally {
      await fresh.stop();
    }
  });
}
