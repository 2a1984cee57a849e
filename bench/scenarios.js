import { asEveryAgent, legacyClient, modernClient, restClient } from './clients.js';
import { wrongReply } from './messages.js';
import { MANY_TOOLS } from './sources.js';

let calls = 0;

/** Each call sends a text of its own, so that a reply to another call cannot pass. */
function echo(times) {
  return async (client, connection, server) => {
    const text = String(++calls).padStart(20, '-');
    const result = await client.call(connection, `{"text":"${text}","times":${times}}`);
    if (result.isError || result.content[0].text !== text.repeat(times)) {
      throw wrongReply(result);
    }
    server.answered++;
  };
}

export const callEcho = echo(1);

export async function callApi(client, connection, server) {
  const text = String(++calls).padStart(20, '-');
  const result = await client.call(connection, `{"path":"/${text}"}`, 'request');
  if (result.content[0].text !== text) throw wrongReply(result);
  server.answered++;
}

async function listTools(client, connection, { prefix }) {
  const { tools } = await client.list(connection);
  const listed = tools.filter(({ name }) => name.startsWith(`${prefix}echo`)).length;
  if (listed !== MANY_TOOLS) throw new Error(`listed ${listed} of ${MANY_TOOLS} tools`);
}

async function listSources(_client, _connection, server) {
  const stdout = await server.cli(['mcp', 'list']);
  if (!stdout.includes('echo')) throw new Error(`wrong output: ${stdout}`);
}

async function oauthClient(server) {
  return legacyClient({ ...server, key: await server.accessToken() });
}

const one = { source: 'stdio', kinds: ['sluice', 'peer'], open: legacyClient, step: callEcho, clients: 1 };
const many = { ...one, clients: 32 };
// Neither peer has a REST API, or serves an HTTP source over HTTP.
const rest = { open: restClient, kinds: ['sluice'] };
const http = { source: 'http', kinds: ['sluice', 'direct'] };

export const SCENARIOS = {
  legacy: { ...many, title: '32 clients, 2025-11-25, a session each' },
  oauth: { ...many, title: '32 clients, 2025-11-25, an OAuth token', kinds: ['sluice'], open: oauthClient },
  shared: { ...many, title: '32 clients, 2025-11-25, one session', shared: true },
  modern: { ...many, title: '32 clients, 2026-07-28', open: modernClient },
  rest: { ...many, ...rest, title: '32 clients, REST' },
  'legacy-1': { ...one, title: '1 client, 2025-11-25' },
  'modern-1': { ...one, title: '1 client, 2026-07-28', open: modernClient },
  'rest-1': { ...one, ...rest, title: '1 client, REST' },
  crowd: {
    ...many,
    title: '32 clients, 1,000 agents, 50 rules',
    source: 'crowded',
    open: asEveryAgent(legacyClient),
  },
  large: { ...one, title: 'A 5 MB result', step: echo(250_000) },
  cli: { ...one, title: 'sluice mcp list', kinds: ['sluice'], step: listSources },
  http: { ...many, ...http, title: '32 clients, HTTP source' },
  api: { ...many, title: '32 clients, API source', source: 'api', kinds: ['sluice'], step: callApi },
  'http-1': { ...one, ...http, title: '1 client, HTTP source' },
  list: { ...one, title: 'tools/list of 2,000 tools', source: 'many', step: listTools },
};
