import { readdirSync, readFileSync } from 'node:fs';
import { legacyClient, modernClient, restClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { median, sum } from '../figures.js';
import { runLoad } from '../load.js';
import { megabytesOf } from '../processes.js';
import { callApi, callEcho } from '../scenarios.js';
import { httpSource, SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

const SAMPLES = 50;

function holdingsOf(server) {
  const total = (count) => sum(Object.values(server.pids).map(count));
  const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').length - 1;
  return {
    Mb: megabytesOf(server),
    Files: total((pid) => readdirSync(`/proc/${pid}/fd`).length),
    Processes: total(childrenOf),
  };
}

/** Each takes a connection and does one thing that users do. */
async function mixFor(server, remote) {
  await server.addSource('remote', { type: 'mcp', mcp: remote.mcp });
  await server.api('sources/remote/permissions', { rules: remote.rules }, 'PUT');
  await server.addSource('api', { type: 'api', api: { baseUrl: remote.baseUrl } });
  await server.addSource('docs', { type: 'local', local: { path: import.meta.dirname } });
  const key = await server.newKey('operator', 'operator');
  const as = (prefix, open = legacyClient) => open({ ...server, key, prefix });
  const [old, http, api, docs, own] = await Promise.all(
    ['echo__', 'remote__', 'api__', 'docs__', ''].map((prefix) => as(prefix)),
  );
  const step = (act, client) => (connection) => act(client, connection, server);
  const tool = (client, name, inputOf) => async (connection) => {
    const result = await client.call(connection, JSON.stringify(inputOf()), name);
    if (result.isError) throw new Error(result.content[0].text);
  };
  let turn = 0;
  return [
    ...[old, as('echo__', modernClient), as('echo__', restClient), http].map((each) => step(callEcho, each)),
    step(callApi, api),
    (connection) => old.list(connection),
    tool(own, 'search_tools', () => ({ query: `repeat the text ${turn++}` })),
    tool(docs, 'grep', () => ({ pattern: 'measureSoak' })),
    tool(own, 'write_file', () => ({
      library: 'library',
      path: `/${turn++ % 500}.md`,
      content: `# ${turn}`,
    })),
    // A session that is never closed.
    async () => withConnection(server, step(callEcho, await as('echo__'))),
    // A change drops the gateway's caches, and this one ends a process too.
    async () => {
      const slug = `passing-${turn++}`;
      await server.addSource(slug, { type: 'mcp', mcp: SOURCES.stdio().mcp });
      await server.api(`sources/${slug}`, {}, 'DELETE');
    },
  ];
}

/** What Sluice holds in the second fifth of the run, when it is warm, and in the last. */
export async function measureSoak(targets, { minutes }) {
  const remote = await httpSource(1);
  return onNewInstalls(targets, 1, SOURCES.stdio(), async (server) => {
    const mix = await mixFor(server, remote);
    const samples = [];
    while (samples.length < SAMPLES) {
      const load = await runLoad(server, mix, (act, connection) => act(connection), (minutes * 60) / SAMPLES);
      samples.push({ PerSecond: load.perSecond, ...holdingsOf(server) });
    }
    const fifths = {
      early: samples.slice(SAMPLES / 5, (2 * SAMPLES) / 5),
      late: samples.slice(-SAMPLES / 5),
    };
    return Object.fromEntries(
      Object.entries(fifths).flatMap(([when, fifth]) =>
        Object.keys(fifth[0]).map((what) => [when + what, median(fifth.map((sample) => sample[what]))]),
      ),
    );
  }).finally(remote.stop);
}
