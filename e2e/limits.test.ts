import { beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@sluice/testing';
import {
  connect,
  inEveryMode,
  localSource,
  openSession,
  openStream,
  refusal,
  toolCall,
} from './harness/index.ts';

const LIMITS = {
  SLUICE_CALLS_PER_MINUTE: '10',
  SLUICE_CALLS_AT_ONCE: '3',
  SLUICE_MAX_OPEN_STREAMS: '2',
  SLUICE_MAX_REQUEST_BYTES: '50000',
  SLUICE_MAX_RESULT_BYTES: '20000',
  SLUICE_MAX_TOOLS_PER_SOURCE: '20',
};

const nested = (depth) => JSON.parse(`${'['.repeat(depth)}${']'.repeat(depth)}`);
const naming = (code, variable) => ({ code, message: expect.stringContaining(variable) });

inEveryMode((sluice) => {
  let source;

  beforeAll(async () => {
    source = localSource();
    await sluice.owner.add('tool', source);
  });

  test('an agent past its calls a minute is refused, by any key, and other agents are not', async () => {
    const agent = await sluice.owner.agent('eager');
    const sameAgent = await connect(await sluice.owner.agent('eager'));
    const before = source.calls().length;
    for (let count = 0; count < 10; count++) await agent.call('tool__echo');

    await expect(agent.call('tool__echo')).rejects.toMatchObject(
      naming('rate_limited', 'SLUICE_CALLS_PER_MINUTE'),
    );
    expect(await sameAgent.call('tool__echo')).toMatchObject(refusal('rate_limited'));
    expect(source.calls()).toHaveLength(before + 10);
    expect((await (await sluice.owner.agent('calm')).call('tool__echo')).isError).toBeFalsy();
  });

  test('an agent past its calls at once is refused until one of them ends', async () => {
    const agent = await sluice.owner.agent('parallel');
    const client = await connect(agent);
    const controller = new AbortController();
    const held = Promise.allSettled(
      [1, 2, 3].map(() => client.call('tool__hang', {}, { signal: controller.signal })),
    );
    await eventually(() => expect(source.calls().filter((name) => name === 'hang')).toHaveLength(3));
    await expect(agent.call('tool__echo')).rejects.toMatchObject(
      naming('rate_limited', 'SLUICE_CALLS_AT_ONCE'),
    );

    controller.abort();
    await held;
    await eventually(() => agent.call('tool__echo'));
  });

  test('an agent past its open streams is refused until one closes, and other agents are not', async () => {
    const agent = await sluice.owner.agent('listener');
    const held = [await openStream(agent, 'legacy'), await openStream(agent, 'modern')];
    expect(held.map(({ status }) => status)).toEqual([200, 200]);
    for (const era of ['legacy', 'modern']) {
      const refused = await openStream(agent, era);
      expect(refused.status).toBe(429);
      await eventually(() => expect(refused.text()).toContain('SLUICE_MAX_OPEN_STREAMS'));
    }
    expect((await openStream(await sluice.owner.agent('neighbour'))).status).toBe(200);

    held[0].close();
    await eventually(async () => expect((await openStream(agent)).status).toBe(200));
  });

  test.each([
    ['large', { text: 'x'.repeat(60_000) }, { text: 'x'.repeat(10_000) }, 413, 'SLUICE_MAX_REQUEST_BYTES'],
    ['deep', { list: nested(130) }, { list: nested(120) }, 400, 'SLUICE_MAX_JSON_DEPTH'],
  ])(
    'a request that is too %s is refused, naming the setting',
    async (name, past, within, status, variable) => {
      const agent = await sluice.owner.agent(name);
      const post = await openSession(agent);
      const before = source.calls().length;
      expect(await post(toolCall('tool__echo', past))).toMatchObject({
        status,
        text: expect.stringContaining(variable),
      });
      await expect(agent.call('tool__echo', past)).rejects.toThrow(variable);
      expect(source.calls()).toHaveLength(before);
      expect((await agent.call('tool__echo', within)).structuredContent.input).toEqual(within);
    },
  );

  test('a large body is refused without hanging up, which would hide the refusal from a client that still sends', async () => {
    const { token } = await sluice.owner.agent('uploader');
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const reply = await fetch(`${sluice.url}/mcp`, { method: 'POST', headers, body: ' '.repeat(60_000) });
    expect(await reply.text()).toContain('SLUICE_MAX_REQUEST_BYTES');
    expect(reply.headers.get('connection')).not.toBe('close');
  });

  test('a result that is too large is refused, and the source goes on working', async () => {
    const agent = await sluice.owner.agent('greedy');
    await expect(agent.call('tool__echo', { text: 'x'.repeat(30_000) })).rejects.toMatchObject(
      naming('result_too_large', 'SLUICE_MAX_RESULT_BYTES'),
    );
    expect((await agent.call('tool__echo')).isError).toBeFalsy();
  });

  test('a source with too many tools fails, naming the setting', async () => {
    const tools = Array.from({ length: 21 }, (_, index) => ({ name: `tool_${index}` }));
    const { connectionStatus, diagnosis } = await sluice.owner.add('crowded', localSource({ tools }));
    expect(connectionStatus).toBe('failed');
    expect(JSON.stringify(diagnosis)).toContain('SLUICE_MAX_TOOLS_PER_SOURCE');
    expect((await sluice.owner.add('full', localSource({ tools: tools.slice(1) }))).toolCount).toBe(20);
  });
}, LIMITS);
