import { legacyClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { median } from '../figures.js';
import { phrasemaker, toolOf, verbOf } from '../generated.js';
import { wrongReply } from '../messages.js';
import { cpuOf } from '../processes.js';
import { stdioSource } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const TOOLS = 10_000;
const QUERIES = 200;

async function timeSearches(server, queries) {
  const client = await legacyClient({ ...server, prefix: '' });
  return withConnection(server, async (connection) => {
    const times = [];
    let cpuWhenReady;
    for (const query of queries) {
      const started = performance.now();
      const result = await client.call(connection, JSON.stringify({ query }), 'search_tools');
      times.push(performance.now() - started);
      cpuWhenReady ??= cpuOf(server);
      if (!result.structuredContent?.tools.some(({ name }) => name.startsWith('echo__')))
        throw wrongReply(result);
    }
    const [readyMs, ...rest] = times;
    const cpuUs = (cpuOf(server) - cpuWhenReady) / rest.length;
    return { readyMs, cpuUs, medianMs: median(rest), worstMs: Math.max(...rest) };
  });
}

/** Whole calls over MCP, each with another query. The first, which builds the index, is the time to be ready. */
export function measureSearch(targets, { rounds }) {
  const phrase = phrasemaker();
  const tools = Array.from({ length: TOOLS - 1 }, (_, index) => toolOf(index, phrase));
  const source = stdioSource(1, { tools });
  const queries = Array.from(
    { length: QUERIES },
    (_, index) => `${verbOf(index)} ${phrase(3 + (index % 8))}`,
  );
  return onNewInstalls(targets, rounds, source, (server) => timeSearches(server, queries));
}
