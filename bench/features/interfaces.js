import { spawn } from 'node:child_process';
import { legacyClient, modernClient, stdioClient } from '../clients.js';
import { withConnection } from '../connection.js';
import { headOf, jsonOf, wrongReply } from '../messages.js';
import { allItems } from '../owner.js';

/** Each column of the table, and the field of a feature that says how it is used there. */
export const COLUMNS = {
  direct: 'direct',
  '2025-11-25': 'mcp',
  '2026-07-28': 'mcp',
  stdio: 'mcp',
  REST: 'rest',
  CLI: 'cli',
};

function succeeded(result) {
  if (result.isError) throw wrongReply(result);
  return result;
}

function overMcp(client, connection) {
  const request = (method, params = {}) =>
    client.request(connection, method, JSON.stringify(params), params.name ?? params.uri);
  const tool = async (name, input) => succeeded(await request('tools/call', { name, arguments: input }));
  const all = (name, input) =>
    allItems(async (cursor) => (await tool(name, { ...input, cursor })).structuredContent);
  return { request, tool, all };
}

/** A path is under the workspace, unless it starts with a slash. */
function overRest(server, connection) {
  const send = async (method, path, body = {}) => {
    const line = `${method} ${path.startsWith('/') ? '' : '/api/v1/workspaces/default/'}${path}`;
    return connection.send(headOf(server, line), method === 'GET' ? '' : JSON.stringify(body));
  };
  const json = async (...request) => jsonOf(await send(...request));
  const get = (path, query) => json('GET', `${path}?${new URLSearchParams(query)}`);
  return {
    send,
    json,
    get,
    tool: async (name, input) => succeeded(await json('POST', `tools/${name}/call`, { arguments: input })),
    all: (path, query) => allItems((cursor) => get(path, { ...query, ...(cursor && { cursor }) })),
  };
}

function overCli(server, key) {
  const run = (words, input) => server.cli(words, { input });
  const asAgent = (words, input) => server.cli(words, { input, variables: { SLUICE_TOKEN: key } });
  return { run, asAgent, tool: (name, input) => asAgent(['call', name, '-'], JSON.stringify(input)) };
}

/** The ways in for one agent and the owner, and those around Sluice. `through(column, use)` gives `use` one. */
export async function openInterfaces(server, { source }, remote) {
  const agent = { ...server, key: await server.newKey('user', 'editor') };
  const clients = {
    '2025-11-25': await legacyClient(agent),
    '2026-07-28': modernClient(agent),
    stdio: await stdioClient(agent, server.bridge(agent.key)),
    direct: await stdioClient(agent, spawn(source.mcp.command, source.mcp.args)),
  };
  function viaOf(column, connection) {
    if (column === 'direct') {
      const overHttp = {
        remote: overMcp(modernClient(remote), connection),
        api: overRest(remote, connection),
      };
      return { ...overMcp(clients.direct), ...overHttp };
    }
    const rest = overRest(agent, connection);
    if (column === 'CLI') return { ...overCli(server, agent.key), rest };
    const owner = overRest({ ...server, key: server.ownerToken }, connection);
    return { ...(column === 'REST' ? rest : overMcp(clients[column], connection)), owner };
  }
  return {
    through: (column, use) =>
      withConnection(column === 'direct' ? remote : server, (connection) => use(viaOf(column, connection))),
    close: () => [clients.stdio, clients.direct].forEach((client) => client.close()),
  };
}
