import { Connection } from './connection.js';

const MODERN_META = JSON.stringify({
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientInfo': { name: 'bench', version: '1.0.0' },
  'io.modelcontextprotocol/clientCapabilities': {},
});

let lastId = 0;

function headOf({ port, key }, line, headers = {}) {
  const all = {
    host: `127.0.0.1:${port}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
    ...headers,
  };
  const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
  return `${line} HTTP/1.1\r\n${lines.join('')}`;
}

function jsonOf({ head, body }) {
  if (!head.startsWith('HTTP/1.1 200')) throw new Error(`${head.split('\r', 1)[0]}: ${body.slice(0, 200)}`);
  return JSON.parse(body.startsWith('{') ? body : body.slice(body.lastIndexOf('data: {') + 'data: '.length));
}

async function request(connection, head, method, params) {
  const id = ++lastId;
  const body = `{"jsonrpc":"2.0","id":${id},"method":"${method}","params":${params}}`;
  const reply = jsonOf(await connection.send(head, body));
  if (reply.id === id && reply.result) return reply.result;
  throw new Error(`request ${id} got ${JSON.stringify(reply).slice(0, 200)}`);
}

export function wrongReply(result) {
  return new Error(`wrong reply: ${JSON.stringify(result).slice(0, 200)}`);
}

export async function withConnection({ port }, use) {
  const connection = new Connection(port);
  try {
    return await use(connection);
  } finally {
    connection.close();
  }
}

// Each function below gives a client: `call(connection, argumentsJson)`, `list(connection)` and `close()`.

/** A client of the 2025-11-25 revision, with a session where the server gives one. */
export function legacyClient(server) {
  return withConnection(server, async (setUp) => {
    const protocolVersion = '2025-11-25';
    const params = { protocolVersion, capabilities: {}, clientInfo: { name: 'bench', version: '1.0.0' } };
    const initialize = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'initialize', params });
    const reply = await setUp.send(headOf(server, 'POST /mcp'), initialize);
    if (!jsonOf(reply).result) throw new Error(`initialize got ${reply.body}`);
    const session = /^mcp-session-id: (\S+)/im.exec(reply.head)?.[1];
    const headers = {
      'mcp-protocol-version': protocolVersion,
      ...(session && { 'mcp-session-id': session }),
    };
    const head = headOf(server, 'POST /mcp', headers);
    await setUp.send(head, '{"jsonrpc":"2.0","method":"notifications/initialized"}');
    return {
      call: (connection, input, tool = 'echo') =>
        request(connection, head, 'tools/call', `{"name":"${server.prefix}${tool}","arguments":${input}}`),
      list: (connection) => request(connection, head, 'tools/list', '{}'),
      listen: (connection) => connection.open(headOf(server, 'GET /mcp', headers)),
      close: () =>
        withConnection(server, (connection) => connection.send(headOf(server, 'DELETE /mcp', headers), '{}')),
    };
  });
}

export function modernClient(server) {
  const name = `${server.prefix}echo`;
  const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'tools/call', 'mcp-name': name };
  const head = headOf(server, 'POST /mcp', headers);
  return {
    call: (connection, input) =>
      request(
        connection,
        head,
        'tools/call',
        `{"_meta":${MODERN_META},"name":"${name}","arguments":${input}}`,
      ),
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
