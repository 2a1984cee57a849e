import { randomBytes } from 'node:crypto';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { ExactNumber, showSource } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  CLIENTS,
  connect,
  inEveryMode,
  localSource,
  openSession,
  projectFile,
  remoteSource,
  toolCall,
} from './harness/index.ts';

const SOURCES = {
  'legacy-stdio': () => localSource(),
  'modern-stdio': () => localSource({ era: 'modern' }),
  'legacy-http': () => remoteSource(),
  'modern-http': () => remoteSource({ era: 'modern' }),
  'legacy-sse': () => remoteSource({ transport: 'sse' }),
};

const RICH_RESULT = {
  content: [
    { type: 'text', text: 'line\u2028break 👋', annotations: { priority: 1 }, vendorField: 1 },
    { type: 'image', data: 'AAAA', mimeType: 'image/png' },
    { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
  ],
  structuredContent: { nothing: null, list: [1.5, {}] },
  _meta: { 'example.com/trace': 'abc' },
  vendorField: true,
};

inEveryMode((sluice) => {
  const sources = {};
  const clients = {};
  let agent;

  beforeAll(async () => {
    for (const [slug, create] of Object.entries(SOURCES)) {
      sources[slug] = await create();
      await sluice.owner.add(slug, sources[slug], { followChanges: true });
    }
    agent = await sluice.owner.agent('worker', { role: 'operator' });
    for (const name of CLIENTS) clients[name] = await connect(agent, name);
  });

  describe.each(Object.keys(SOURCES))('a %s source', (slug) => {
    const stops = () =>
      sources[slug]
        .seen()
        .filter(({ method }) => ['notifications/cancelled', 'disconnected'].includes(method));

    test.each(CLIENTS)('offers its tools and prompts to %s', async (name) => {
      const client = clients[name];
      expect(await client.toolNames()).toContain(`${slug}__echo`);
      expect((await client.call(`${slug}__echo`, { n: 1 })).structuredContent.input).toEqual({ n: 1 });
      const { messages } = await client.sdk.getPrompt({ name: `${slug}__documentation` });
      expect(messages[0].content.text).toBe('From scripted');
    });

    test('loses none of a flood of notices, nor the answer behind them', async () => {
      const steps = 3000;
      const params = { name: `${slug}__flood`, arguments: { steps }, _meta: { progressToken: 'p' } };
      const { text, json } = await sluice.http('/mcp', {
        token: agent.token,
        headers: { accept: 'application/json, text/event-stream' },
        body: { jsonrpc: '2.0', id: 1, method: 'tools/call', params },
      });
      expect(text.match(/(?<="progress":)\d+/g).map(Number)).toEqual([...Array(steps).keys()]);
      expect(json.result).toEqual({ content: [] });
    });

    test.each(CLIENTS)('reports progress to %s', async (name) => {
      const seen = [];
      await clients[name].call(`${slug}__count`, {}, { onprogress: (progress) => seen.push(progress) });
      expect(seen).toMatchObject(
        [1, 2, 3].map((progress) => ({ progress, total: 3, message: `step ${progress}` })),
      );
    });

    test.each(CLIENTS)('is told to stop when %s cancels', async (name) => {
      const [calls, stopped] = [sources[slug].calls().length, stops().length];
      const controller = new AbortController();
      const call = clients[name].call(`${slug}__hang`, {}, { signal: controller.signal });
      await eventually(() => expect(sources[slug].calls()).toHaveLength(calls + 1));
      expect(stops()).toHaveLength(stopped);

      controller.abort(new Error('Changed my mind'));
      await expect(call).rejects.toThrow('Changed my mind');
      await eventually(() => expect(stops().length).toBeGreaterThan(stopped));
      expect((await clients[name].call(`${slug}__echo`)).isError).toBeFalsy();
    });

    test('is heard word for word: directly, through call_tool and over REST', async () => {
      const post = await openSession(agent);
      const [name, input] = [`${slug}__answer`, { result: RICH_RESULT }];
      expect((await post(toolCall(name, input))).json.result).toMatchObject(RICH_RESULT);
      expect((await post(toolCall('call_tool', { name, arguments: input }))).json.result).toMatchObject(
        RICH_RESULT,
      );
      expect(await agent.call(name, input)).toMatchObject(RICH_RESULT);
    });

    test('has its own errors passed on', async () => {
      const error = { code: -32_050, message: 'Out of stock', data: { sku: 7 } };
      const post = await openSession(agent);
      expect((await post(toolCall(`${slug}__reject`, error))).json.error).toEqual(error);
      await expect(agent.call(`${slug}__reject`, error)).rejects.toMatchObject({
        code: 'source_error',
        message: expect.stringContaining('Out of stock'),
      });
    });

    test('gets and gives a 64-bit integer digit for digit', async () => {
      const digits = '9007199254740993';
      const post = await openSession(agent);
      const { text } = await post(
        JSON.stringify(toolCall(`${slug}__digits`, { id: 0 })).replace('"id":0', `"id":${digits}`),
      );
      expect(text).toContain(`{"received":"${digits}","id":${digits}}`);
      const { structuredContent } = await agent.call(`${slug}__digits`, { id: new ExactNumber(digits) });
      expect(structuredContent).toEqual({ received: digits, id: new ExactNumber(digits) });
    });

    test('takes and returns megabytes while small calls go on', async () => {
      const text = randomBytes(1_500_000).toString('hex').replaceAll('ab', '👋');
      const [large, small] = await Promise.all([
        clients['SDK 2.6 at 2026-07-28'].call(`${slug}__echo`, { text }),
        agent.call(`${slug}__echo`, { text: 'small' }),
      ]);
      expect(large.structuredContent.input.text === text).toBe(true);
      expect(small.structuredContent.input.text).toBe('small');
    });

    test('gives a result of 12 MB whole over REST', async () => {
      const { content } = await agent.call(`${slug}__large`, { text: '👋"\n', times: 2_100_000 });
      expect(content[0].text === '👋"\n'.repeat(2_100_000)).toBe(true);
    });

    test('has its list read again when it says that it changed', async () => {
      // A modern source can say so only once Sluice has subscribed.
      await agent.call(`${slug}__echo`);
      if (slug.startsWith('modern'))
        await eventually(() => expect(sources[slug].seen('subscriptions/listen')).not.toEqual([]));
      await agent.call(`${slug}__grow`, { name: 'fresh' });
      await eventually(async () => expect(await agent.toolNames(slug)).toContain(`${slug}__fresh`));
    });
  });

  test('requests that share a session and an id each get their own reply', async () => {
    const post = await openSession(agent);
    const inputs = Array.from({ length: 20 }, (_, index) => ({ delayMs: 200 - index * 10 }));
    const replies = await Promise.all(inputs.map((input) => post(toolCall('legacy-stdio__echo', input))));
    expect(replies.map(({ json }) => json)).toMatchObject(
      inputs.map((input) => ({ id: 1, result: { structuredContent: { input } } })),
    );
  });

  test('a server made with the official SDK that refuses the older era serves older clients', async () => {
    const mcp = {
      transport: 'stdio',
      command: process.execPath,
      args: [projectFile('e2e/fixtures/sdk-server.js')],
    };
    await sluice.owner.add('adder', { mcp });
    expect((await sluice.owner.run(showSource, { slug: 'adder' })).server.protocolVersion).toBe('2026-07-28');
    expect((await clients['SDK 1.32'].call('adder__add', { a: 2, b: 3 })).content).toEqual([
      { type: 'text', text: '5' },
    ]);
  });

  test.each([
    ['http', 'sse'],
    ['sse', 'http'],
  ])('a source saved as %s that speaks %s still works', async (saved, transport) => {
    const { mcp } = await remoteSource({ transport });
    await sluice.owner.add(`saved-${saved}`, { mcp: { ...mcp, transport: saved } });
    expect(await agent.call(`saved-${saved}__echo`)).toMatchObject({ structuredContent: { tool: 'echo' } });
  });

  test('a call that outlasts its timeout fails, and the source is told to stop', async () => {
    const source = localSource();
    await sluice.owner.add('slow', source, { toolTimeoutMs: 300 });
    await expect(agent.call('slow__hang')).rejects.toMatchObject({ code: 'timeout' });
    await eventually(() => expect(source.seen('notifications/cancelled')).toHaveLength(1));
    expect(source.calls()).toEqual(['hang']);
  });
});
