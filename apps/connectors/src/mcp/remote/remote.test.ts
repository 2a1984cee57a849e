import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { eventually } from '@sluice/testing';
import { openPool } from '../../../fixtures/harness.ts';
import { addressOf } from './address.ts';

const JSON_TYPE = { 'content-type': 'application/json' };
const STREAM_TYPE = { 'content-type': 'text/event-stream' };
const GREETING = { protocolVersion: '2025-11-25', capabilities: { tools: {} } };
const TOOLS = { tools: [{ name: 'act', inputSchema: { type: 'object' } }] };
const answer = (id, result) => JSON.stringify({ jsonrpc: '2.0', id, result });
let harness;
let servers;

beforeEach(async () => {
  harness = await openPool({ SLUICE_MAX_RESULT_BYTES: '10000' });
  servers = [];
});

afterEach(async () => {
  await harness.close();
  for (const server of servers) server.close().closeAllConnections();
});

async function serve(handle) {
  const seen = [];
  async function record(request, response) {
    const message = JSON.parse((await text(request)) || '{}');
    const entry = { ...message, verb: request.method, url: request.url, headers: request.headers };
    seen.push(entry);
    handle(entry, response);
  }
  const server = createServer((request, response) => void record(request, response));
  servers.push(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const calls = () => seen.filter(({ method }) => method === 'tools/call');
  return { server, seen, calls, url: `http://127.0.0.1:${server.address().port}/mcp` };
}

/** A server of the older era, with sessions. `special` returns true for what it answers itself. */
async function older(special = () => false) {
  const state = { session: 'one', unknownSession: (response) => response.writeHead(404).end() };
  const fixture = await serve((request, response) => {
    const { id, method, verb, headers } = request;
    const reply = (result) =>
      response.writeHead(200, { ...JSON_TYPE, 'mcp-session-id': state.session }).end(answer(id, result));
    if (special(request, response)) return;
    if (method === 'initialize') reply(GREETING);
    else if (headers['mcp-session-id'] !== state.session) state.unknownSession(response);
    else if (id === undefined) response.writeHead(verb === 'POST' ? 202 : 405).end();
    else reply(method === 'tools/list' ? TOOLS : { done: true });
  });
  return { ...fixture, state, source: harness.add({ url: fixture.url }, { startupTimeoutMs: 4000 }) };
}

test.each([
  [404, ''],
  [400, 'Bad Request: No valid session ID provided'],
])('after a restart that answers %i, concurrent writes join one new session', async (status, body) => {
  const { source, state, seen } = await older();
  await source.probe();
  Object.assign(state, {
    session: 'two',
    unknownSession: (response) => response.writeHead(status).end(body),
  });
  const replies = await Promise.all(Array.from({ length: 10 }, () => source.call('act')));
  expect(replies).toEqual(Array.from({ length: 10 }, () => ({ result: { done: true } })));
  expect(seen.filter(({ method }) => method === 'initialize')).toHaveLength(2);
  expect(source.statuses()).toEqual([]);
});

test('a dropped write is not repeated, a dropped read is, and recovery is reported once', async () => {
  let drops = 1;
  const { source, calls } = await older(
    ({ method }, response) => method === 'tools/call' && drops-- > 0 && response.destroy(),
  );
  await expect(source.call('act')).rejects.toMatchObject({ code: 'outcome_unknown' });
  expect(calls()).toHaveLength(1);
  drops = 1;
  expect(await source.call('act', { repeatable: true })).toEqual({ result: { done: true } });
  await source.call('act');
  expect(calls()).toHaveLength(4);
  expect(source.statuses()).toEqual(['connected', 'failed', 'connected']);
});

test('a refused connection means that the source saw nothing, and agents learn no address', async () => {
  const { source, server } = await older();
  await once(server.close(), 'close');
  const error = await source.call('act').catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'source_unavailable', message: expect.stringContaining('refused') });
  expect(error.message).not.toContain('127.0.0.1');
});

test.each([401, 403])('HTTP %i in a call is needs_auth', async (status) => {
  const { source } = await older(
    ({ method }, response) => method === 'tools/call' && response.writeHead(status).end(),
  );
  await expect(source.call('act')).rejects.toMatchObject({ code: 'needs_auth' });
  expect(source.statuses().at(-1)).toBe('needs_auth');
});

test.each([
  ['stays silent', () => true],
  ['answers 500', (response) => response.writeHead(500).end()],
  ['drops the connection', (response) => response.destroy()],
])('an older server that %s on server/discover still connects', async (_habit, react) => {
  const { source } = await older(({ method }, response) => method === 'server/discover' && react(response));
  expect((await source.probe()).listing.tools).toEqual(TOOLS.tools);
});

test.each([
  ['JSON', JSON_TYPE, (json) => json],
  ['a stream', STREAM_TYPE, (json) => `data: ${json}\n\n`],
])('an oversized result as %s fails alone', async (_form, type, frame) => {
  const { source } = await older(
    ({ id, params }, response) =>
      params?.name === 'big' &&
      response.writeHead(200, type).end(frame(answer(id, { text: 'x'.repeat(20_000) }))),
  );
  await expect(source.call('big')).rejects.toMatchObject({ code: 'result_too_large' });
  expect(await source.call('act')).toEqual({ result: { done: true } });
});

test('a stream that the server ends early is resumed, and the call is sent once', async () => {
  const { source, calls } = await older(({ method, headers }, response) => {
    if (method === 'tools/call')
      return response.writeHead(200, STREAM_TYPE).end('id: e1\nretry: 10\ndata:\n\n');
    if (headers['last-event-id'] !== 'e1') return false;
    return response.writeHead(200, STREAM_TYPE).end(`data: ${answer(calls()[0].id, { late: true })}\n\n`);
  });
  expect(await source.call('act')).toEqual({ result: { late: true } });
  expect(calls()).toHaveLength(1);
});

test('the session is deleted when the connection closes', async () => {
  const { source, seen } = await older();
  await source.probe();
  await harness.pool.retire(source.source);
  expect(seen.at(-1)).toMatchObject({ verb: 'DELETE', headers: { 'mcp-session-id': 'one' } });
});

test('a redirect is followed within the origin and nowhere else', async () => {
  const near = await older(
    ({ url }, response) => url === '/mcp' && response.writeHead(307, { location: '/mcp/' }).end(),
  );
  expect((await near.source.probe()).status).toBe('connected');
  const before = near.seen.length;
  const far = await older((_request, response) =>
    response.writeHead(307, { location: `${near.url}/far` }).end(),
  );
  expect((await far.source.probe()).diagnosis.detail).toContain(
    `HTTP 307 Temporary Redirect: to ${near.url}/far`,
  );
  expect(near.seen.slice(before).filter(({ url }) => url.endsWith('/far'))).toEqual([]);
});

async function legacySse(endpoint) {
  let stream;
  const fixture = await serve(({ id, method, verb, url }, response) => {
    if (verb === 'GET')
      return (stream = response.writeHead(200, STREAM_TYPE)).write(
        `event: endpoint\r\ndata: ${endpoint}\r\n\r\n`,
      );
    response.writeHead(url === '/post' ? 202 : 405).end();
    const result = { initialize: GREETING, 'tools/list': TOOLS, 'tools/call': { done: true } }[method];
    if (url === '/post' && result) stream.write(`data: ${answer(id, result)}\n\n`);
  });
  return harness.add({ url: fixture.url });
}

test('an SSE server is found behind the http hint, unless its endpoint is on another origin', async () => {
  expect(await (await legacySse('/post')).call('act')).toEqual({ result: { done: true } });
  const other = await older();
  expect((await (await legacySse(other.url)).probe()).status).toBe('failed');
  expect(other.seen).toEqual([]);
});

test('a newer server gets its headers, and a closed stream as the cancellation', async () => {
  const region = { type: 'string', 'x-mcp-header': 'Region' };
  const tools = [
    { name: 'größe', inputSchema: { type: 'object', properties: { region } } },
    { name: 'bad', inputSchema: { type: 'object', properties: { list: { items: region } } } },
  ];
  let wasClosed = false;
  const { url, calls } = await serve(({ id, method }, response) => {
    if (method === 'tools/call') return response.on('close', () => (wasClosed = true));
    const result =
      method === 'tools/list'
        ? { tools }
        : { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } };
    response.writeHead(200, JSON_TYPE).end(answer(id, { resultType: 'complete', ...result }));
  });
  const source = harness.add({ url });
  expect((await source.probe()).listing.skipped).toMatchObject([{ name: 'bad' }]);

  const caller = new AbortController();
  const call = source.call('größe', { arguments: { region: 'eu' }, repeatable: true, signal: caller.signal });
  await eventually(() => expect(calls()).toHaveLength(1));
  expect(calls()[0].headers).toMatchObject({
    'mcp-protocol-version': '2026-07-28',
    'mcp-method': 'tools/call',
    'mcp-name': `=?base64?${Buffer.from('größe').toString('base64')}?=`,
    'mcp-param-region': 'eu',
  });
  caller.abort();
  await expect(call).rejects.toMatchObject({ code: 'cancelled' });
  await eventually(() => expect(wasClosed).toBe(true));
});

test.each([
  ['a bearer token', (url) => ({ url, authType: 'bearer' })],
  ['a header', (url) => ({ url, headers: { 'X-Key': '${secret:token}' } })],
  ['a query parameter', (url) => ({ url: `${url}?key=\${secret:token}` })],
  ['a password', (url) => ({ url: url.replace('//', '//ann:pw@') })],
])('%s is never sent over plain HTTP', async (_kind, mcpAt) => {
  const { url, seen } = await older();
  const source = harness.add(
    { ...mcpAt(url), allowPrivateNetworkHttp: true },
    { secrets: { token: 'tok-1234' } },
  );
  expect((await source.probe()).diagnosis.detail).toContain('only over HTTPS');
  expect(seen).toEqual([]);
});

test("an address's user and password become Basic authentication, and are masked", () => {
  const { headers, mask } = addressOf(
    { url: 'https://ann:${secret:pw}@mcp.example/', headers: {} },
    { pw: 'p%40ssword' },
  );
  expect(headers.authorization).toBe(`Basic ${btoa('ann:p@ssword')}`);
  expect(mask.text(`${btoa('ann:p@ssword')} p@ssword`)).toBe('[secret] [secret]');
});
