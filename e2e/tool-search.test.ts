import { beforeAll, expect, test } from '@jest/globals';
import { listSources, searchTools, setGuide } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { connect, inBothModes, localSource } from './harness/index.ts';

const SCHEMA = { type: 'object', properties: { city: { type: 'string' } } };
const LARGE = [
  ...Array.from({ length: 1998 }, (_, index) => ({ name: `filler_${index}`, description: 'Does little.' })),
  { name: 'get_forecast', description: `Tells the weather. ${'More. '.repeat(100)}`, inputSchema: SCHEMA },
  { name: 'seed_clouds', description: 'Changes the weather.', annotations: {} },
];

inBothModes((sluice) => {
  let agent;

  const namesFor = async (actor, input) =>
    (await actor.run(searchTools, input)).tools.map(({ name }) => name);

  beforeAll(async () => {
    await sluice.owner.add('large', localSource({ tools: LARGE }));
    await sluice.owner.add('small', localSource({ tools: [{ name: 'ping' }] }));
    agent = await sluice.owner.agent('seeker');
  });

  test('a large source stays out of the list, which with the instructions is under 3,000 tokens', async () => {
    const { sdk } = await connect(agent);
    const { tools } = await sdk.listTools();
    expect(tools.map(({ name }) => name).filter((name) => name.includes('__'))).toEqual(['small__ping']);
    // Three and a half characters a token is on the safe side for schemas and English.
    expect((JSON.stringify(tools) + sdk.getInstructions()).length / 3.5).toBeLessThan(3000);
    expect(await (await connect(agent, 'SDK 1.32', { path: '/mcp/large' })).toolNames()).toHaveLength(2000);

    const [large, _library, small] = await agent.all(listSources);
    expect([large.loading, small.loading]).toEqual(['on-demand', 'upfront']);
    expect(large.tokenCost).toBeGreaterThan(1000 * small.tokenCost);
  });

  test('an agent finds a tool, reads its schema and calls it', async () => {
    const client = await connect(agent, 'SDK 2.6 at 2026-07-28');
    const [found] = (await client.call('search_tools', { query: 'weather forecast' })).structuredContent
      .tools;
    expect(found).toEqual({
      name: 'large__get_forecast',
      description: expect.stringMatching(/^Tells.{195}…$/),
    });
    const detailed = await client.call('search_tools', { query: found.name, limit: 1, schemas: true });
    expect(detailed.structuredContent.tools).toMatchObject([{ name: found.name, inputSchema: SCHEMA }]);
    const result = await client.call('call_tool', { name: found.name, arguments: { city: 'Oslo' } });
    expect(result.structuredContent.input).toEqual({ city: 'Oslo' });
  });

  test('search finds only what the caller may use', async () => {
    const reader = await sluice.owner.agent('reader', { role: 'reader' });
    const outsider = await sluice.owner.agent('outsider', { sources: ['small'] });
    expect(await namesFor(agent, { query: 'weather' })).toContain('large__seed_clouds');
    expect(await namesFor(reader, { query: 'weather' })).toEqual(['large__get_forecast']);
    expect(await namesFor(reader, { query: 'large__seed_clouds' })).not.toContain('large__seed_clouds');
    expect(await namesFor(outsider, { query: 'weather' })).toEqual([]);
    for (const source of ['large', 'absent']) {
      await expect(namesFor(outsider, { query: 'weather', source })).rejects.toThrow(
        `No source "${source}" is available to you.`,
      );
    }
    expect(await namesFor(outsider, { query: 'whose credential' })).toContain('whoami');
  });

  test("a source's tagline and its latest guide lead to its tools", async () => {
    await sluice.owner.add('books', localSource({ tools: [{ name: 'post' }] }), { tagline: 'Our ledger' });
    expect(await namesFor(agent, { query: 'ledger' })).toEqual(['books__post']);
    expect(await namesFor(agent, { query: 'mileage' })).toEqual([]);
    await sluice.owner.run(setGuide, { slug: 'books', guide: 'Claim mileage here.' });
    await eventually(async () =>
      expect(await namesFor(agent, { query: 'mileage' })).toEqual(['books__post']),
    );
  });

  test('call_tool takes null for no arguments', async () => {
    const result = await (await connect(agent)).call('call_tool', { name: 'small__ping', arguments: null });
    expect(result.structuredContent).toEqual({ server: 'scripted', tool: 'ping', input: {} });
  });

  test("null for an optional argument of Sluice's own tools means that it is left out", async () => {
    const client = await connect(agent);
    const found = await client.call('search_tools', {
      query: 'ping',
      limit: null,
      source: null,
      schemas: null,
    });
    expect(found.structuredContent.tools[0].name).toBe('small__ping');
    expect((await client.call('list_libraries', { cursor: null })).structuredContent.items).toHaveLength(1);
  });

  test('schemas in a query string is true or false, and any other word is refused', async () => {
    const search = async (word) =>
      (
        await sluice.http(`/api/v1/workspaces/default/tool-search?query=ping&schemas=${word}`, {
          token: agent.token,
        })
      ).json;
    expect((await search('true')).tools[0]).toHaveProperty('inputSchema');
    expect((await search('false')).tools[0]).not.toHaveProperty('inputSchema');
    expect(await search('1')).toMatchObject({
      code: 'invalid_input',
      detail: expect.stringMatching(/^schemas/),
    });
  });

  test('a change of loading reaches a connected client', async () => {
    let notices = 0;
    const client = await connect(agent, 'SDK 2.6 at 2026-07-28', { onToolsChanged: () => notices++ });
    await sluice.succeed('source loading small on-demand');
    await eventually(() => expect(notices).toBeGreaterThan(0));
    expect(await client.toolNames()).not.toContain('small__ping');
    expect(await sluice.succeed('search ping')).toContain('small__ping');
  });
});
