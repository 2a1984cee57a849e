import { worstCallDuring } from '../bystander.js';
import { timed } from '../figures.js';
import { megabytesOf } from '../processes.js';
import { SOURCES } from '../sources.js';
import { inCases } from '../turns.js';
import { COUNT_LIMITS } from './counts.js';
import { SIZE_LIMITS } from './sizes.js';

const HEAP_MB = 512;
/** So that the other agent stays below the rate limit itself. */
const CALL_PAUSE_MS = 11;

/** `open(tester)` gives the attempts `below` and `past`, which throw at a wrong outcome, and may give `between`. */
async function tryLimit(server, open) {
  await server.addSource('calm', { type: 'mcp', mcp: SOURCES.stdio().mcp });
  const { below, between, past } = await open({ ...server, key: await server.newKey('tester', 'editor') });
  const figures = {};
  const attempts = async () => {
    figures.belowMs = await timed(below);
    await between?.();
    figures.pastMs = await timed(past);
  };
  const worstMs = await worstCallDuring(attempts, { ...server, prefix: 'calm__' }, CALL_PAUSE_MS);
  return { ...figures, worstMs, peakMb: megabytesOf(server, 'VmHWM') };
}

/** Every limit at its default, with each process's heap capped, while another agent makes one call after another. */
export function measureLimits(targets) {
  const settings = { nodeFlags: [`--max-old-space-size=${HEAP_MB}`], limits: {} };
  return inCases({ ...SIZE_LIMITS, ...COUNT_LIMITS }, targets, 1, tryLimit, settings);
}
