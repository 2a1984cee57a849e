import { setTimeout as sleep } from 'node:timers/promises';
import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { runLoad } from '../load.js';
import { megabytesOf } from '../processes.js';
import { callEcho } from '../scenarios.js';
import { SOURCES } from '../sources.js';
import { inCases } from '../turns.js';

const HUNG_CALLS = 250;

/** Another agent's calls to another source, which `echo-source.js` answers in this way. */
const troubleOf = (way, calls) => async (server, seconds) => {
  const { mcp } = SOURCES.stdio();
  await server.addSource('troubled', { type: 'mcp', mcp });
  const key = await server.newKey('neighbour');
  const client = await legacyClient({ ...server, key, prefix: 'troubled__' });
  const input = JSON.stringify({ text: '', way, forMs: (seconds + 1) * 1000 });
  const answers = Array.from({ length: calls }, () =>
    withConnection(server, (connection) => client.call(connection, input)),
  );
  await sleep(200);
  return () => Promise.all(answers);
};

const TROUBLES = {
  'nothing wrong': troubleOf('hang', 0),
  [`${HUNG_CALLS} calls that hang`]: troubleOf('hang', HUNG_CALLS),
  'a flood of log notices': troubleOf('logs', 1),
  'a flood of list-changed notices': troubleOf('changes', 1),
  'a flood of noise on stdout': troubleOf('noise', 1),
  'a flood on stderr': troubleOf('stderr', 1),
};

/** One client's calls to a sound source. */
export function measureNeighbours(targets, { rounds, seconds }) {
  return inCases(TROUBLES, targets, rounds, async (server, begin) => {
    const client = await legacyClient(server);
    await runLoad(server, [client], callEcho, seconds);
    const end = await begin(server, seconds);
    const { perSecond, medianMs, worstMs } = await runLoad(server, [client], callEcho, seconds);
    await end();
    return { perSecond, medianMs, worstMs, peakMb: megabytesOf(server, 'VmHWM') };
  });
}
