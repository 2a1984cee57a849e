import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { median } from '../figures.js';
import { wrongReply } from '../messages.js';
import { megabytesOf } from '../processes.js';
import { SOURCES } from '../sources.js';
import { TARGETS } from '../targets.js';
import { onNewInstalls } from '../turns.js';

const MEGABYTES = 50;
const PAIRS = 3;
const TEXT = '0123456789'.repeat(10);
const TIMES = (MEGABYTES * 1e6) / TEXT.length;

async function timerFor(server, digits) {
  const client = await legacyClient(server);
  return (times) =>
    withConnection(server, async (connection) => {
      const started = performance.now();
      const result = await client.call(connection, JSON.stringify({ text: TEXT, times, digits }));
      const elapsed = performance.now() - started;
      if (
        result.content[0].text !== TEXT.repeat(times) ||
        (digits && result.structuredContent.id !== Number(digits))
      )
        throw wrongReply(result);
      return elapsed;
    });
}

/** Calls to an HTTP source, through Sluice and directly by turns. The memory is the peak that the first one adds. */
export async function measureHuge(targets, { rounds }, digits) {
  const source = await SOURCES.http();
  const direct = await timerFor(TARGETS.direct.start(source), digits);
  return onNewInstalls(targets, rounds, source, async (server) => {
    const relayed = await timerFor(server, digits);
    await relayed(1);
    const beforeMb = megabytesOf(server);
    await relayed(TIMES);
    const addedMb = megabytesOf(server, 'VmHWM') - beforeMb;
    const pairs = [];
    while (pairs.length < PAIRS) pairs.push([await direct(TIMES), await relayed(TIMES)]);
    const [directMs, medianMs] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
    return { medianMs, directMs, overDirect: medianMs / directMs, addedMb, overSize: addedMb / MEGABYTES };
  }).finally(source.stop);
}
