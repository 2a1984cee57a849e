import { createInterface } from 'node:readline';
import { withConnection } from './connection.js';
import { headOf, jsonOf } from './messages.js';

const CLIENT_INFO = { name: 'bench', version: '1.0.0' };
const HELLO = { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: CLIENT_INFO };
const MODERN_META = JSON.stringify({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
  'io.modelcontextprotocol/clientCapabilities': {},
});
const INITIALIZED = '{"jsonrpc":"2.0","method":"notifications/initialized"}';

let lastId = 0;

/** `send(id, message)` gives the reply. */
async function exchange(send, method, params) {
  const id = ++lastId;
  const reply = await send(id, `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`);
  if (reply.id === id && reply.result) return reply.result;
  throw new Error(`request ${id} got ${JSON.stringify(reply).slice(0, 200)}`);
}

const overHttp = (connection, head) => (_id, message) => connection.send(head, message).then(jsonOf);

/** `request(connection, method, paramsJson, name)` gives a result. `name` is that of the tool, prompt or resource. */
function mcpClient({ prefix }, request) {
  return {
    request,
    call: (connection, input, tool = 'echo') =>
      request(connection, 'tools/call', `{"name":"${prefix}${tool}","arguments":${input}}`, prefix + tool),
    list: (connection) => request(connection, 'tools/list', '{}'),
  };
}

/** A client of the 2025-11-25 revision, with a session where the server gives one. */
export function legacyClient(server) {
  return withConnection(server, async (setUp) => {
    const initialize = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params: HELLO });
    const reply = await setUp.send(headOf(server, 'POST /mcp'), initialize);
    if (!jsonOf(reply).result) throw new Error(`initialize got ${reply.body}`);
    const session = /^mcp-session-id: (\S+)/im.exec(reply.head)?.[1];
    const headers = {
      'mcp-protocol-version': HELLO.protocolVersion,
      ...(session && { 'mcp-session-id': session }),
    };
    const head = headOf(server, 'POST /mcp', headers);
    await setUp.send(head, INITIALIZED);
    return {
      ...mcpClient(server, (connection, method, params) =>
        exchange(overHttp(connection, head), method, params),
      ),
      listen: (connection) => connection.open(headOf(server, 'GET /mcp', headers)),
      close: () =>
        withConnection(server, (connection) => connection.send(headOf(server, 'DELETE /mcp', headers), '{}')),
    };
  });
}

/** A client of the 2026-07-28 revision. */
export function modernClient(server) {
  const heads = {};
  return mcpClient(server, (connection, method, params, name) => {
    const head = ((heads[method] ??= {})[name] ??= headOf(server, 'POST /mcp', {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': method,
      ...(name && { 'mcp-name': name }),
    }));
    const withMeta = `{"_meta":${MODERN_META}${params === '{}' ? '' : ','}${params.slice(1)}`;
    return exchange(overHttp(connection, head), method, withMeta);
  });
}

/** A client on the pipes of `child`. It makes no use of a connection. */
export async function stdioClient(server, child) {
  const waiting = new Map();
  createInterface(child.stdout)
    .on('line', (line) => {
      const reply = JSON.parse(line);
      waiting.get(reply.id)?.(reply);
      waiting.delete(reply.id);
    })
    .on('close', () => waiting.forEach((answer) => answer({ error: 'the process ended' })));
  const send = (id, message) => {
    child.stdin.write(`${message}\n`);
    return new Promise((resolve) => waiting.set(id, resolve));
  };
  await exchange(send, 'initialize', JSON.stringify(HELLO));
  child.stdin.write(`${INITIALIZED}\n`);
  return {
    ...mcpClient(server, (_connection, method, params) => exchange(send, method, params)),
    close: () => child.stdin.end(),
  };
}

/** Makes each call as the next of the server's agents. A peer, which knows no agents, gets one plain client. */
export function asEveryAgent(open) {
  const pools = new WeakMap();
  async function openAll(server) {
    const clients = [];
    for (const key of server.keys) clients.push(await open({ ...server, key }));
    let turn = 0;
    return { call: (connection, input) => clients[turn++ % clients.length].call(connection, input) };
  }
  return (server) => {
    if (!server.keys) return open(server);
    if (!pools.has(server)) pools.set(server, openAll(server));
    return pools.get(server);
  };
}

export function restClient(server) {
  const head = headOf(server, `POST /api/v1/workspaces/default/tools/${server.prefix}echo/call`);
  return { call: async (connection, input) => jsonOf(await connection.send(head, `{"arguments":${input}}`)) };
}
