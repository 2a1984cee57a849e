import { worstCallDuring } from '../bystander.js';
import { phrasemaker } from '../generated.js';
import { cpuOf } from '../processes.js';
import { inCases } from '../turns.js';
import { asEditor } from './library.js';

const LARGE = 8 * 1024 * 1024 - 100;
/** So that the other source's calls add little to the CPU time. */
const CALL_PAUSE_MS = 20;

const filled = (unit) => unit.repeat(LARGE / unit.length);
const LARGE_TEXTS = {
  prose: () => filled(`${phrasemaker()(2000)}\n\n`),
  'no word twice': () => Array.from({ length: LARGE / 8 }, (_, at) => at.toString(36)).join(' '),
  'a list': () => filled('- item\n'),
  'nested quotes': () => filled(`${'>'.repeat(90)} a\n\n`),
  // With a third level, a section's use is refused.
  'lazy quotes': () => filled(`>> a\n${'b\n'.repeat(2000)}\n`),
  brackets: () => filled('['),
};

/** The CPU time to write 8 MiB, add a line and edit a section, and the slowest call of another source meanwhile. */
export function measureLargeFiles(targets, { rounds }) {
  return inCases(LARGE_TEXTS, targets, rounds, async (server, textOf) => {
    const inputs = {
      writeCpuMs: { content: `# First\n\n${textOf()}\n\n# Last\n` },
      appendCpuMs: { content: 'one more line', mode: 'append' },
      sectionCpuMs: { content: 'end', section: 'last' },
    };
    const figures = {};
    const write = () =>
      asEditor(server, async (call) => {
        for (const [figure, input] of Object.entries(inputs)) {
          const cpuBefore = cpuOf(server);
          await call('write_file', { path: '/large.md', ...input });
          figures[figure] = (cpuOf(server) - cpuBefore) / 1000;
        }
      });
    const worstMs = await worstCallDuring(write, server, CALL_PAUSE_MS);
    return { ...figures, worstMs };
  });
}
