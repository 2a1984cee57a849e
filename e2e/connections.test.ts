import { beforeAll, expect, test } from '@jest/globals';
import { eventually } from '@sluice/testing';
import {
  connect,
  inEveryMode,
  invite,
  localSource,
  openSession,
  openStream,
  remoteSource,
  setUpAs,
  toolCall,
} from './harness/index.ts';

const LARGE_MS = 180_000;

inEveryMode((sluice) => {
  let admin;
  let agent;

  beforeAll(async () => {
    admin = await setUpAs(sluice, 'admin');
    agent = await admin.agent('worker', { role: 'operator' });
  });

  test.each([
    ['stdio', () => localSource()],
    ['http', () => remoteSource()],
  ])(
    'results of 12 MB and 50 MB arrive whole from %s, while small calls go on',
    async (slug, create) => {
      await admin.add(slug, await create(), { toolTimeoutMs: LARGE_MS });
      const post = await openSession(agent);
      const text = `${'0123456789'.repeat(99)}"\\\n👋end`;
      // Progress makes both replies event streams: the source's over HTTP, and Sluice's.
      for (const [times, progressToken] of [[12_000, 'token'], [50_000]]) {
        const call = toolCall(`${slug}__large`, { text, times });
        call.params._meta = { progressToken };
        const [large, small] = await Promise.all([post(call), agent.call(`${slug}__echo`, { times })]);
        expect(large.json.result.content[0].text === text.repeat(times)).toBe(true);
        expect(small.structuredContent.input).toEqual({ times });
      }
      expect((await agent.call(`${slug}__echo`)).isError).toBeFalsy();
    },
    LARGE_MS,
  );

  test("a tool's schemas, _meta and unknown fields are listed unchanged", async () => {
    const described = {
      inputSchema: { type: 'object', $defs: { id: { type: 'integer' } }, 'x-vendor': 1 },
      outputSchema: { type: 'object', properties: { total: { type: 'number' } } },
      _meta: { 'example.com/group': 'billing' },
      vendorField: [1, null],
    };
    await admin.add('described', localSource({ tools: [{ name: 'total', ...described }] }));
    const post = await openSession(agent);
    const { tools } = (await post({ jsonrpc: '2.0', id: 1, method: 'tools/list' })).json.result;
    expect(tools.find(({ name }) => name === 'described__total')).toMatchObject(described);
  });

  test('a server that restarts and forgets its session gets a new one, and the write runs once', async () => {
    const source = await remoteSource();
    await admin.add('forgetful', source);
    await agent.call('forgetful__echo');
    const greetings = source.seen('initialize').length;
    source.restart();
    expect((await agent.call('forgetful__echo', { n: 2 })).structuredContent.input).toEqual({ n: 2 });
    expect(source.seen('initialize').length).toBeGreaterThan(greetings);
    expect(source.calls()).toEqual(['echo', 'echo']);
  });

  test.each(['legacy', 'modern'])(
    'a write that a %s server takes and then drops is not repeated',
    async (era) => {
      const source = await remoteSource({
        era,
        tools: [{ name: 'pay' }, { name: 'echo' }],
        dropsAfter: 'pay',
      });
      await admin.add(era, source);
      await expect(agent.call(`${era}__pay`)).rejects.toMatchObject({ code: 'outcome_unknown' });
      await eventually(() => agent.call(`${era}__echo`));
      expect(source.calls()).toEqual(['pay', 'echo']);
    },
  );

  test("two people's agents get separate sessions at a remote server, and one person's agents share one", async () => {
    const source = await remoteSource();
    await admin.add('stateful', source, { followChanges: true });
    const colleague = await invite(admin, 'colleague', { role: 'admin' });
    const sibling = await admin.agent('sibling', { role: 'operator' });
    const other = await colleague.agent('other', { role: 'operator' });
    for (const each of [agent, sibling, other]) await each.call('stateful__echo');
    const [first, second, third] = source.seen('tools/call').map(({ headers }) => headers['mcp-session-id']);
    expect(second).toBe(first);
    expect(third).not.toBe(first);
  });

  test(
    'a thousand sessions that stay open start no process, and each hears of a change',
    async () => {
      const source = localSource();
      await admin.add('popular', source);
      await agent.call('popular__echo');
      const starts = source.seen('start').length;
      const streams = [];
      while (streams.length < 1000)
        streams.push(...(await Promise.all(Array.from({ length: 50 }, () => openStream(agent)))));
      expect(streams.filter(({ status }) => status !== 200)).toEqual([]);
      expect((await (await connect(agent)).call('popular__echo')).isError).toBeFalsy();
      expect(source.seen('start')).toHaveLength(starts);

      await admin.add('newcomer', localSource());
      await eventually(() =>
        expect(streams.every(({ text }) => text().includes('tools/list_changed'))).toBe(true),
      );
    },
    LARGE_MS,
  );
});
