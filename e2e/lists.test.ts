import { beforeAll, expect, test } from '@jest/globals';
import { disableSource, enableSource, removeSource, showSource } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { CLIENTS, connect, inEveryMode, localSource, remoteSource } from './harness/index.ts';

const named = (names) => names.map((name) => ({ name }));
const numbered = (count) => named(Array.from({ length: count }, (_, index) => `tool_${index}`));

inEveryMode((sluice) => {
  let agent, client;

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', { role: 'operator' });
    client = await connect(agent);
  });

  test('two sources with the same tool and prompt both work, in whatever order they came', async () => {
    const add = (slug) => sluice.owner.add(slug, localSource({ name: slug, tools: named(['search']) }));
    for (const slugs of [
      ['docs', 'wiki'],
      ['wiki', 'docs'],
    ]) {
      for (const slug of slugs) await add(slug);
      const { prompts } = await client.sdk.listPrompts();
      expect(prompts.map(({ name }) => name).sort()).toEqual(['docs__documentation', 'wiki__documentation']);
      for (const slug of slugs) {
        expect((await client.call(`${slug}__search`)).structuredContent).toMatchObject({
          server: slug,
          tool: 'search',
        });
        const { messages } = await client.sdk.getPrompt({ name: `${slug}__documentation` });
        expect(messages[0].content.text).toBe(`From ${slug}`);
      }
      for (const slug of slugs) await sluice.owner.run(removeSource, { slug });
    }
  });

  test('awkward tool names become valid, distinct names that call the right tool', async () => {
    const names = ['a.b', 'a:b', 'a b', 'a_b', '_hidden', `${'long'.repeat(30)}1`, `${'long'.repeat(30)}2`];
    await sluice.owner.add('odd', localSource({ tools: named(names) }));
    const offered = await agent.toolNames('odd');
    for (const name of offered) expect(name).toMatch(/^odd__[\w-]{1,45}$/);
    const results = await Promise.all(offered.map((name) => client.call(name)));
    expect(results.map(({ structuredContent }) => String(structuredContent.tool)).sort()).toEqual(
      names.sort(),
    );
  });

  test('a malformed tool is left out and named, and the others are listed', async () => {
    await sluice.owner.add(
      'mixed',
      localSource({ tools: [{ name: 'good' }, { name: 'broken', inputSchema: 'text' }] }),
    );
    expect((await client.toolNames()).filter((name) => name.startsWith('mixed'))).toEqual(['mixed__good']);
    expect((await sluice.cli('mcp doctor mixed')).stdout).toContain('broken');
  });

  test('no schema costs any client its list', async () => {
    const withProperty = (a) => ({ type: 'object', properties: { a } });
    const usable = [
      { name: 'any', inputSchema: withProperty(true), outputSchema: withProperty(false) },
      { name: 'array', outputSchema: { type: 'array', items: { type: 'string' } } },
      { name: 'dangling', outputSchema: withProperty({ $ref: '#/$defs/gone' }) },
      { name: 'pattern', outputSchema: withProperty({ type: 'string', pattern: '(?P<x>a)' }) },
      { name: 'sound', outputSchema: withProperty({ type: 'string', format: 'uri' }) },
      { name: 'type', outputSchema: withProperty({ type: 'str' }) },
    ];
    const malformed = [
      { name: 'text', inputSchema: withProperty('string') },
      { name: 'required', outputSchema: { type: 'object', required: true } },
    ];
    const { skipped } = await sluice.owner.add('schemas', localSource({ tools: [...usable, ...malformed] }));
    expect(skipped.map(({ name }) => name)).toEqual([
      'text',
      'required',
      ...['dangling', 'pattern', 'type'].map((name) => `(outputSchema of ${name})`),
    ]);
    for (const name of CLIENTS) {
      const each = await connect(agent, name, { path: '/mcp/schemas' });
      expect(await each.toolNames()).toEqual(usable.map((tool) => tool.name));
      expect((await each.call('dangling')).structuredContent.tool).toBe('dangling');
    }
  });

  test.each([
    ['paged', false],
    ['looping', true],
  ])('every tool of a %s list is offered once, on one page', async (slug, repeatsCursor) => {
    await sluice.owner.add(slug, localSource({ tools: numbered(250), pageSize: 40, repeatsCursor }), {
      loading: 'upfront',
    });
    const { tools, nextCursor } = await client.sdk.listTools();
    const offered = tools.map(({ name }) => name).filter((name) => name.startsWith(slug));
    expect(offered.sort()).toEqual(
      numbered(250)
        .map(({ name }) => `${slug}__${name}`)
        .sort(),
    );
    expect(nextCursor).toBeUndefined();
  });

  test('sources that are added at the same moment all connect', async () => {
    const slugs = Array.from({ length: 8 }, (_, index) => `burst-${index}`);
    const sources = await Promise.all(
      slugs.map(async (name, index) => (index % 2 ? localSource : remoteSource)({ name })),
    );
    const added = await Promise.all(slugs.map((slug, index) => sluice.owner.add(slug, sources[index])));
    expect(added.map(({ connectionStatus }) => connectionStatus)).toEqual(slugs.map(() => 'connected'));
    for (const slug of slugs)
      expect((await client.call(`${slug}__echo`)).structuredContent.server).toBe(slug);
  });

  test.each(CLIENTS)('%s is told when its list of tools changes', async (name) => {
    const slug = `news-${CLIENTS.indexOf(name)}`;
    await sluice.owner.add(slug, await remoteSource());
    let notices = 0;
    const listener = await connect(agent, name, { onToolsChanged: () => notices++ });
    expect(await listener.toolNames()).toContain(`${slug}__echo`);

    for (const [change, isListed] of [
      [disableSource, false],
      [enableSource, true],
    ]) {
      const before = notices;
      await sluice.owner.run(change, { slug });
      await eventually(() => expect(notices).toBeGreaterThan(before));
      expect((await listener.toolNames()).includes(`${slug}__echo`)).toBe(isListed);
    }
  });

  test('a source that hangs holds up neither the start nor the other sources', async () => {
    const stuck = localSource({ silent: true });
    await sluice.owner.add('healthy', localSource());
    await sluice.owner.add('stuck', stuck, { wait: false, startupTimeoutMs: 600_000 });
    await eventually(() => expect(stuck.seen('start')).not.toEqual([]));
    expect(await client.toolNames()).toContain('healthy__echo');

    await sluice.stop();
    await sluice.start();
    expect((await sluice.http('/readyz')).status).toBe(200);
    const later = await connect(agent);
    expect(await later.toolNames()).toContain('healthy__echo');
    expect((await later.call('healthy__echo')).isError).toBeFalsy();
    expect((await sluice.owner.run(showSource, { slug: 'stuck' })).connectionStatus).not.toBe('connected');
  });
});
