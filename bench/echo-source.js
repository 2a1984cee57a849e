// The source behind every target: as cheap as an MCP server can be, so that the figures are the gateways'.
// Usage: node echo-source.js stdio|http TOOL_COUNT [PORT [CATALOG_FILE]]
// The catalog has `tools`, and may have `resources`, each with its `text`, and `prompts`, each with its `text`.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const [transport, toolCount, port, catalogFile] = process.argv.slice(2);
const {
  tools: moreTools = [],
  resources,
  prompts,
} = catalogFile ? JSON.parse(readFileSync(catalogFile, 'utf8')) : {};
const capabilities = {
  tools: {},
  resources: resources && {},
  prompts: prompts && {},
  completions: prompts && {},
};
const withoutText = ({ text: _text, ...entry }) => entry;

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
tools.push(...moreTools);

const METHODS = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities,
    serverInfo: { name: 'echo', version: '1.0.0' },
  }),
  'server/discover': () => ({
    supportedVersions: ['2026-07-28'],
    capabilities,
    ttlMs: 0,
    cacheScope: 'private',
  }),
  ping: () => ({}),
  'tools/list': () => ({ tools, ttlMs: 0, cacheScope: 'private' }),
  'tools/call': ({ arguments: { text, times = 1 } }) => ({
    content: [{ type: 'text', text: text.repeat(times) }],
  }),
  'resources/list': () => ({ resources: resources.map(withoutText) }),
  'resources/templates/list': () => ({ resourceTemplates: [] }),
  'resources/read': ({ uri }) => ({
    contents: [{ uri, text: resources.find((each) => each.uri === uri).text }],
  }),
  'prompts/list': () => ({ prompts: prompts.map(withoutText) }),
  'prompts/get': ({ name, arguments: { topic } }) => ({
    messages: [
      {
        role: 'user',
        content: { type: 'text', text: `${prompts.find((each) => each.name === name).text} ${topic}` },
      },
    ],
  }),
  'completion/complete': ({ argument }) => ({
    completion: { values: prompts.slice(0, 100).map(({ name }) => `${argument.value}_${name}`) },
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
    // As an API: GET /echo/TEXT?times=COUNT
    if (request.url.startsWith('/echo/')) {
      const [text, times = 1] = request.url.slice('/echo/'.length).split('?times=');
      return response.setHeader('content-type', 'text/plain').end(text.repeat(times));
    }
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
