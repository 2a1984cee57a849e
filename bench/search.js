import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { legacyClient, withConnection, wrongReply } from './clients.js';
import { median, onNewInstalls } from './measure.js';
import { cpuOf } from './processes.js';
import { SOURCES } from './targets.js';

const TOOLS = 10_000;
const QUERIES = 200;
const DOCS = join(import.meta.dirname, '../docs');
const VERBS = 'get list create update delete search send run move export cancel'.split(' ');

/** Gives runs of words from the manual, so that some words are everywhere and most are rare, as in real tools. */
export function phrasemaker() {
  const pages = readdirSync(DOCS).filter((name) => name.endsWith('.md'));
  const words = pages.flatMap((name) => readFileSync(join(DOCS, name), 'utf8').match(/[a-z]{2,20}/gi));
  let seed = 1;
  return (length, separator = ' ') => {
    seed = (seed * 48_271) % 2_147_483_647;
    const start = seed % (words.length - length);
    return words.slice(start, start + length).join(separator);
  };
}

const verbOf = (index) => VERBS[index % VERBS.length];

function toolOf(index, phrase) {
  const parameter = () => [phrase(2, '_'), { type: 'string', description: phrase(8) }];
  return {
    name: `${verbOf(index)}_${phrase(2, '_')}_${index}`,
    description: `${phrase(10)}. ${phrase(5 + (index % 40))}.`,
    inputSchema: {
      type: 'object',
      properties: Object.fromEntries(Array.from({ length: index % 7 }, parameter)),
    },
  };
}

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
  const folder = mkdtempSync(join(tmpdir(), 'sluice-bench-tools-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  const phrase = phrasemaker();
  const file = join(folder, 'tools.json');
  writeFileSync(file, JSON.stringify(Array.from({ length: TOOLS - 1 }, (_, index) => toolOf(index, phrase))));
  const source = SOURCES.stdio();
  source.mcp.args.push('0', file);
  const queries = Array.from(
    { length: QUERIES },
    (_, index) => `${verbOf(index)} ${phrase(3 + (index % 8))}`,
  );
  return onNewInstalls(targets, rounds, source, (server) => timeSearches(server, queries));
}
