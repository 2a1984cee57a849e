import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { addSource, createWorkspace } from '@sluice/contracts';
import { eventually, listenOnLoopback } from '@sluice/testing';
import { apiSource, inBothModes } from './harness/index.ts';
import { localNotes } from './harness/protocol-sources.ts';

const METRICS_TOKEN = 'for-the-scraper-alone';
const [TRACE, CLIENT_SPAN] = ['4'.repeat(32), '7'.repeat(16)];
const env = { SLUICE_LOG_LEVEL: 'debug', SLUICE_METRICS_TOKEN: METRICS_TOKEN, OTEL_BSP_SCHEDULE_DELAY: '50' };

const spans = [];
async function collect(request, response) {
  const { resourceSpans } = await json(request);
  spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
  response.end('{}');
}
const collector = createServer((request, response) => void collect(request, response));
beforeAll(async () => {
  env.OTEL_EXPORTER_OTLP_ENDPOINT = `http://127.0.0.1:${await listenOnLoopback(collector)}`;
});
afterAll(() => collector.close().closeAllConnections());

inBothModes((sluice) => {
  let agent, notes;
  const post = (headers, params) =>
    sluice.http('/mcp', {
      token: agent.token,
      headers,
      body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
    });
  const chatter = { name: 'notes__chatter', arguments: { topic: 'private-topic' } };

  beforeAll(async () => {
    spans.length = 0;
    notes = localNotes('legacy');
    await sluice.owner.add('notes', notes);
    agent = await sluice.owner.agent('watched', { role: 'operator' });
  });

  describe('logs', () => {
    const linesOf = (id) =>
      sluice.printed
        .split('\n')
        .filter((line) => line.includes(`"requestId":"${id}"`))
        .map((line) => JSON.parse(line));

    test("a call's lines in each service carry the id that its reply names, and no argument", async () => {
      const id = (await post({}, chatter)).headers['x-request-id'];
      await eventually(() =>
        expect(linesOf(id).toSorted((a, b) => a.service.localeCompare(b.service))).toMatchObject([
          { service: 'connectors', msg: 'relay' },
          { service: 'gateway', agent: 'watched', source: 'notes', tool: 'chatter', outcome: 'ok' },
        ]),
      );
      expect(sluice.printed).not.toContain('private-topic');
    });

    test("a proxy's id is kept, unless it is not plain", async () => {
      const idFor = async (id) => (await post({ 'x-request-id': id }, chatter)).headers['x-request-id'];
      expect(await idFor('edge-17')).toBe('edge-17');
      expect(await idFor('"},{"forged":"')).toMatch(/^[\w-]+$/);
    });
  });

  describe('metrics', () => {
    const scrape = (token) => sluice.http('/metrics', { token });

    test('need an admin or the metrics token, which opens nothing else', async () => {
      const statuses = [undefined, 'wrong', agent.token, sluice.owner.token, METRICS_TOKEN].map(
        async (token) => (await scrape(token)).status,
      );
      expect(await Promise.all(statuses)).toEqual([401, 401, 403, 200, 200]);
      expect((await sluice.http('/api/v1/me', { token: METRICS_TOKEN })).status).toBe(401);
    });

    test("count calls, and show an admin no other workspace's", async () => {
      await sluice.owner.run(createWorkspace, { slug: 'other' });
      const elsewhere = sluice.owner.in('other');
      await elsewhere.add('hidden', localNotes('legacy'));
      const stranger = await elsewhere.agent('stranger', { role: 'operator' });
      const series = (workspace, source) =>
        `sluice_call_duration_seconds_count{workspace="${workspace}",kind="call",source="${source}",outcome="ok"}`;
      // Each gateway counts its own calls, and a team's two take turns.
      for (const [caller, name] of [
        [agent, chatter.name],
        [stranger, 'hidden__chatter'],
      ]) {
        await caller.call(name);
        await caller.call(name);
      }
      const [all, own] = [await scrape(METRICS_TOKEN), await scrape(sluice.owner.token)];
      expect(all.text).toContain(series('other', 'hidden'));
      expect(own.text).toContain(series('default', 'notes'));
      expect(own.text).toContain('process_resident_memory_bytes');
      expect(own.text).not.toMatch(/workspace="other"|hidden/);
    });
  });

  describe('traces', () => {
    /** The names of the spans that lead from the client's to the one that the source was told of. */
    function pathTo(traceparent) {
      const [, traceId, spanId] = traceparent.split('-');
      expect(traceId).toBe(TRACE);
      if (spanId === CLIENT_SPAN) return [];
      const { name, parentSpanId } = spans.find((span) => span.spanId === spanId);
      return [...pathTo(`00-${traceId}-${parentSpanId}`), name];
    }
    const traceparent = `00-${TRACE}-${CLIENT_SPAN}-01`;

    test("go from a client's _meta through both services into an MCP source", async () => {
      await post({}, { ...chatter, _meta: { traceparent } });
      const { meta } = notes.seen('tools/call').at(-1);
      await eventually(() => expect(pathTo(meta.traceparent)).toEqual(['call chatter', 'connectors relay']));
      expect(JSON.stringify(spans)).not.toContain('private-topic');
    });

    test('go from a header into an API', async () => {
      const api = await apiSource(() => ({}));
      await sluice.owner.run(addSource, {
        slug: 'shop',
        config: { type: 'api', api: { baseUrl: api.origin } },
      });
      await post({ traceparent }, { name: 'shop__request', arguments: { method: 'GET', path: '/items' } });
      const { headers } = api.seen.at(-1);
      await eventually(() =>
        expect(pathTo(headers.traceparent)).toEqual(['call request', 'connectors relay']),
      );
      api.close();
    });
  });
}, env);
