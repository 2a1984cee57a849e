// The source behind every target: as cheap as an MCP server can be, so that the figures are the gateways'.
// Usage: node echo-source.js stdio|http TOOL_COUNT [PORT [MORE_TOOLS_FILE]]
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const [transport, toolCount, port, moreTools] = process.argv.slice(2);

const tools = Array.from({ length: Number(toolCount) }, (_, index) => ({
  name: index === 0 ? 'echo' : `echo_${index}`,
  description: 'Answers with the given text, repeated as many times as asked.',
  inputSchema: {
    type: 'object',
    properties: { text: { type: 'string' }, times: { type: 'integer' } },
    required: ['text'],
  },
  annotations: { readOnlyHint: true, openWorldHint: false },
}));
if (moreTools) tools.push(...JSON.parse(readFileSync(moreTools, 'utf8')));

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: 'echo', version: '1.0.0' },
  }),
  'server/discover': () => ({
    supportedVersions: ['2026-07-28'],
    capabilities: { tools: {} },
    ttlMs: 0,
    cacheScope: 'private',
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools, ttlMs: 0, cacheScope: 'private' }),
  'tools/call': ({ arguments: { text, times = 1 } }) => ({
    content: [{ type: 'text', text: text.repeat(times) }],
  }),
};

function answer(text) {
  const { id, method, params } = JSON.parse(text);
  if (id === undefined) return undefined;
  const result = METHODS[method]?.(params);
  if (!result) return JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32_601, message: method } });
  if (params?._meta?.['io.modelcontextprotocol/protocolVersion']) result.resultType = 'complete';
  const reply = JSON.stringify({ jsonrpc: '2.0', id, result });
  const digits = params?.arguments?.digits;
  return digits ? `${reply.slice(0, -2)},"structuredContent":{"id":${digits}}}}` : reply;
}

const notice = (method, params) =>
  JSON.stringify({ jsonrpc: '2.0', method: `notifications/${method}`, params });
const FLOODS = {
  logs: [process.stdout, notice('message', { level: 'debug', data: 'again' })],
  changes: [process.stdout, notice('tools/list_changed', {})],
  noise: [process.stdout, '{ not JSON'],
  stderr: [process.stderr, 'a line for the log'],
};

/** Before it answers, it hangs or writes as fast as Sluice reads. */
async function misbehave({ way, forMs }) {
  if (way === 'hang') return sleep(forMs);
  const [stream, line] = FLOODS[way];
  const lines = `${line}\n`.repeat(1000);
  for (const until = Date.now() + forMs; Date.now() < until; await nextTurn())
    await new Promise((resolve) => stream.write(lines, resolve));
  return undefined;
}

if (transport === 'stdio') {
  createInterface({ input: process.stdin }).on('line', (line) => {
    const reply = answer(line);
    const send = () => process.stdout.write(`${reply}\n`);
    if (line.includes('"way":')) void misbehave(JSON.parse(line).params.arguments).then(send);
    else if (reply) send();
  });
} else {
  createServer((request, response) => {
    // As an API: GET /echo/TEXT
    if (request.url.startsWith('/echo/'))
      return response.setHeader('content-type', 'text/plain').end(request.url.slice(6));
    let body = '';
    request.on('data', (chunk) => (body += chunk));
    request.on('end', () => {
      const reply = request.method === 'POST' ? answer(body) : undefined;
      if (reply) response.setHeader('content-type', 'application/json');
      else response.statusCode = request.method === 'POST' ? 202 : 405;
      response.end(reply);
    });
  }).listen(Number(port), '127.0.0.1');
}
