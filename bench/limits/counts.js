import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { callEchoTimes } from '../load.js';
import { callOverRest, expectRefusal } from './attempts.js';

const LIGHT_SOURCE = {
  transport: 'stdio',
  command: 'sh',
  args: [join(import.meta.dirname, 'light-source.sh')],
};
const HANG_MS = 3000;

const oneMoreCall = (tester, variable) =>
  expectRefusal(variable, callOverRest(tester, 'echo__echo', '{"text":""}'));

function callsPerMinute(tester) {
  return {
    below: () => callEchoTimes(tester, 6000),
    past: () => oneMoreCall(tester, 'SLUICE_CALLS_PER_MINUTE'),
  };
}

function callsAtOnce(tester) {
  const variable = 'SLUICE_CALLS_AT_ONCE';
  const hang = (count) =>
    Array.from({ length: count }, () =>
      callOverRest(tester, 'echo__echo', `{"text":"","way":"hang","forMs":${HANG_MS}}`),
    );
  return {
    below: () => Promise.all(hang(256)),
    // Once one of these is refused, the others are all running.
    between: () => expectRefusal(variable, Promise.all(hang(257))),
    past: () => oneMoreCall(tester, variable),
  };
}

/** The other agent's source has the hundredth process. Past the limit nothing is refused: the longest idle ends. */
async function localProcesses(tester) {
  await tester.api('sources/echo', {}, 'DELETE');
  const pids = [];
  const pidOf = async (index) =>
    JSON.parse(await callOverRest(tester, `light-${index}__pid`, '{}')).content[0].text;
  const startOne = async () => {
    await tester.addSource(`light-${pids.length}`, { type: 'mcp', mcp: LIGHT_SOURCE });
    pids.push(await pidOf(pids.length));
  };
  const expectEnded = (expected) => {
    const ended = pids.filter((pid) => !existsSync(`/proc/${pid}`));
    if (ended.join() !== expected.join())
      throw new Error(`[${ended.join()}] ended, not [${expected.join()}]`);
  };
  return {
    async below() {
      while (pids.length < 99) await startOne();
      expectEnded([]);
    },
    // So that the longest idle is not also the oldest.
    between: () => pidOf(0),
    past: () => startOne().then(() => expectEnded([pids[1]])),
  };
}

export const COUNT_LIMITS = {
  '6,000 calls a minute': callsPerMinute,
  [`256 calls at once, of ${HANG_MS / 1000} s each`]: callsAtOnce,
  '100 local processes': localProcesses,
};
