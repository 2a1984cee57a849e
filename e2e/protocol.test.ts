import { beforeAll, describe, expect, test } from '@jest/globals';
import { Client } from '@modelcontextprotocol/client';
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { setGuide } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { connect, inEveryMode } from './harness/index.ts';
import { invite } from './harness/people.ts';
import { localNotes, remoteOffer } from './harness/protocol-sources.ts';

const [OLDER, NEWER] = ['SDK 1.32', 'SDK 2.6 at 2026-07-28'];
const SOURCES = {
  'old-local': () => localNotes('legacy'),
  'new-local': () => localNotes('modern'),
  'old-remote': () => remoteOffer('legacy'),
  'new-remote': () => remoteOffer('modern'),
};
const PAIRINGS = [OLDER, NEWER].flatMap((client) => Object.keys(SOURCES).map((slug) => [client, slug]));
const ASKABLE = { elicitation: {}, sampling: {} };
const ADA = { action: 'accept', content: { name: 'Ada' } };
const POEM = { role: 'assistant', model: 'poet', content: { type: 'text', text: 'Roses.' } };
const STALE = { error: { code: -32_602, data: { code: 'invalid_request_state' } } };

/** An official client that answers questions, and keeps them and every notice. */
async function attentive(agent, name, { path, onForm = () => ADA } = {}) {
  const client = await connect(agent, name, { path, capabilities: ASKABLE });
  const { sdk } = client;
  const [asked, notices] = [[], []];
  const isNewer = sdk instanceof Client;
  sdk.setRequestHandler(isNewer ? 'elicitation/create' : ElicitRequestSchema, ({ params }) => {
    asked.push(params.message);
    return onForm();
  });
  sdk.setRequestHandler(isNewer ? 'sampling/createMessage' : CreateMessageRequestSchema, ({ params }) => {
    asked.push(params.messages[0].content.text);
    return POEM;
  });
  sdk.fallbackNotificationHandler = async (notice) => void notices.push(notice);
  const heard = (kind) =>
    notices.filter(({ method }) => method === `notifications/${kind}`).map(({ params }) => params);
  return { ...client, asked, heard };
}

/** One request of the newer era, by hand. */
async function callByHand({ server, token }, name, input, { _meta, ...more } = {}, headers = {}) {
  const meta = {
    'io.modelcontextprotocol/protocolVersion': '2026-07-28',
    'io.modelcontextprotocol/clientCapabilities': { ...ASKABLE, roots: {} },
    ..._meta,
  };
  const { status, text } = await server.http('/mcp', {
    token,
    headers: {
      'mcp-protocol-version': '2026-07-28',
      'mcp-method': 'tools/call',
      'mcp-name': name,
      ...headers,
    },
    body: {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name, arguments: input, ...more, _meta: meta },
    },
  });
  return { status, ...JSON.parse(text) };
}

function answering({ result: { inputRequests, requestState } }, answer) {
  return { requestState, inputResponses: { [Object.keys(inputRequests)[0]]: answer } };
}

const urisOf = async ({ sdk }) => (await sdk.listResources()).resources.map(({ uri }) => uri);

inEveryMode((sluice) => {
  const sources = {};
  let agent;
  let other;

  beforeAll(async () => {
    for (const [slug, make] of Object.entries(SOURCES))
      await sluice.owner.add(slug, (sources[slug] = await make()));
    agent = await sluice.owner.agent('writer', { role: 'operator' });
    other = await sluice.owner.agent('other', { role: 'operator' });
  });

  describe.each(PAIRINGS)('%s with the source %s', (name, slug) => {
    const exposed = (uri) => `sluice://${slug}/${uri}`;

    test('elicitation and sampling reach the client', async () => {
      const client = await attentive(agent, name);
      expect(await client.call(`${slug}__interview`, { topic: 'tea' })).toMatchObject({
        content: [POEM.content],
      });
      expect(client.asked).toEqual(['Who asks about tea?', 'A poem for Ada']);
    });

    test('log lines arrive from the level that the client chose', async () => {
      for (const [level, lines] of [
        ['debug', ['debug tea', 'info tea', 'error tea']],
        ['warning', ['error tea']],
      ]) {
        const { sdk, heard } = await attentive(agent, name);
        if (name === OLDER) await sdk.setLoggingLevel(level);
        const _meta = name === NEWER ? { 'io.modelcontextprotocol/logLevel': level } : undefined;
        await sdk.callTool({ name: `${slug}__chatter`, arguments: { topic: 'tea' }, _meta });
        await eventually(() => expect(heard('message').map(({ data }) => data)).toEqual(lines));
      }
    });

    test.each(['/mcp', `/mcp/${slug}`])('resources, templates and completion at %s', async (path) => {
      const at = path === '/mcp' ? exposed : (uri) => uri;
      const client = await connect(agent, name, { path });
      const { sdk } = client;
      await eventually(async () => {
        expect(await urisOf(client)).toContain(at('note://first'));
        const { resourceTemplates } = await sdk.listResourceTemplates();
        expect(resourceTemplates.map(({ uriTemplate }) => uriTemplate)).toContain(at('note://by-id/{id}'));
      });
      const uri = at('note://by-id/7');
      expect((await sdk.readResource({ uri })).contents).toEqual([{ uri, text: 'Note 7.' }]);
      await expect(sdk.readResource({ uri: at('note://none') })).rejects.toThrow(/not found/);

      const complete = async (ref) =>
        (await sdk.complete({ ref, argument: { name: 'id', value: 'x' } })).completion.values;
      expect(await complete({ type: 'ref/resource', uri: at('note://by-id/{id}') })).toEqual([
        'x note://by-id/{id}',
      ]);
      const prompt = path === '/mcp' ? `${slug}__greet` : 'greet';
      expect(await complete({ type: 'ref/prompt', name: prompt })).toEqual(['x greet']);
    });

    test("a link in a tool's result can be read at /mcp", async () => {
      const { sdk, call } = await connect(agent, name);
      const [{ uri }] = (await call(`${slug}__link`)).content;
      const readsBefore = sources[slug].seen('resources/read').length;
      expect((await sdk.readResource({ uri })).contents).toEqual([
        { uri: 'note://by-id/linked', text: 'Note linked.' },
      ]);
      expect(sources[slug].seen('resources/read')).toHaveLength(readsBefore + 1);
    });

    test('a subscriber hears of updates and of a changed list', async () => {
      const { sdk, call, heard } = await attentive(agent, name);
      const uri = exposed('note://first');
      if (name === OLDER) await sdk.subscribeResource({ uri });
      else await sdk.listen({ resourceSubscriptions: [uri], resourcesListChanged: true });
      await eventually(async () => {
        await call(`${slug}__edit`, { uri: 'note://first' });
        expect(heard('resources/updated')[0]).toMatchObject({ uri });
        expect(heard('resources/list_changed')).not.toHaveLength(0);
      });
      await (name === OLDER ? sdk.unsubscribeResource({ uri }) : sdk.close());
    });
  });

  test.each(['old-local', 'new-local'])(
    "an older client's refusal to answer ends a call of %s",
    async (slug) => {
      const { call, asked } = await attentive(agent, OLDER, {
        onForm: () => Promise.reject(new Error('Not now')),
      });
      await expect(call(`${slug}__interview`, { topic: 'tax' })).rejects.toThrow('Not now');
      expect(asked).toHaveLength(1);
    },
  );

  test('grants and the audit log cover resources, prompts and guides', async () => {
    for (const slug of ['old-local', 'new-local'])
      await sluice.owner.run(setGuide, { slug, guide: `# ${slug}` });
    const client = await connect(
      await sluice.owner.agent('narrow', { role: 'reader', sources: ['new-local'] }),
    );
    const { sdk } = client;
    const [guide, note] = ['sluice://new-local/guide.md', 'sluice://new-local/note://first'];
    await eventually(async () => expect(await urisOf(client)).toEqual([guide, note]));
    expect((await sdk.readResource({ uri: guide })).contents).toEqual([
      { uri: guide, mimeType: 'text/markdown', text: '# new-local' },
    ]);
    await sdk.readResource({ uri: note });
    await sdk.getPrompt({ name: 'new-local__greet' });

    const seenBefore = sources['old-local'].seen('resources/read');
    const uri = 'sluice://old-local/note://first';
    for (const refused of [
      () => sdk.readResource({ uri }),
      () => sdk.readResource({ uri: 'sluice://old-local/guide.md' }),
      () => sdk.getPrompt({ name: 'old-local__greet' }),
      () => sdk.subscribeResource({ uri }),
      () => sdk.complete({ ref: { type: 'ref/resource', uri }, argument: { name: 'id', value: '' } }),
    ])
      await expect(refused()).rejects.toThrow(/available to you/);
    expect(sources['old-local'].seen('resources/read')).toEqual(seenBefore);

    const records = (await sluice.owner.audit()).filter(
      (each) => each.agent === 'narrow' && !each.tool.endsWith('list'),
    );
    expect(
      records.slice(0, 6).map(({ kind, source, tool, outcome }) => [kind, source, tool, outcome]),
    ).toEqual([
      ['operation', 'new-local', 'read_guide', 'ok'],
      ['resource', 'new-local', 'note://first', 'ok'],
      ['prompt', 'new-local', 'greet', 'ok'],
      ['resource', 'old-local', 'note://first', 'refused'],
      ['resource', 'old-local', 'guide.md', 'refused'],
      ['prompt', 'old-local', 'greet', 'refused'],
    ]);
  });

  test('the list at /mcp goes without a slow source, whose resources join with a notice', async () => {
    const client = await attentive(await sluice.owner.agent('hasty'), NEWER);
    await client.sdk.listen({ resourcesListChanged: true });
    await agent.call('new-remote__hold_lists');
    await eventually(async () => expect(await urisOf(client)).toContain('sluice://old-remote/note://first'));
    expect(await urisOf(client)).not.toContain('sluice://new-remote/note://first');

    const noticesBefore = client.heard('resources/list_changed').length;
    await agent.call('new-remote__release');
    await eventually(async () => {
      expect(client.heard('resources/list_changed').length).toBeGreaterThan(noticesBefore);
      expect(await urisOf(client)).toContain('sluice://new-remote/note://first');
    });
  });

  describe.each(['old-local', 'new-remote'])('a call of %s that asks for input', (slug) => {
    const tool = `${slug}__interview`;
    const finished = (topic) => sources[slug].seen('finished').filter(({ name }) => name === topic);

    test('goes on once, and only for its caller, tool and arguments', async () => {
      const input = { topic: 'jam' };
      const answer = answering(await callByHand(agent, tool, input), ADA);
      expect(await callByHand(other, tool, input, answer)).toMatchObject(STALE);
      expect(await callByHand(agent, `${slug}__chatter`, input, answer)).toMatchObject(STALE);
      expect(await callByHand(agent, tool, { topic: 'ham' }, answer)).toMatchObject(STALE);
      const last = answering(await callByHand(agent, tool, input, answer), POEM);
      expect(await callByHand(agent, tool, input, answer)).toMatchObject(STALE);
      expect(await callByHand(agent, tool, input, last)).toMatchObject({
        result: { content: [POEM.content] },
      });
      expect(finished('jam')).toHaveLength(1);
    });

    test('completes on one approval, with nothing that the person did not see, and cannot run again', async () => {
      const asker = await sluice.owner.agent(`asker-${slug}`);
      const call = (more) => callByHand(asker, tool, { topic: 'pie' }, { ...more, _meta: { unseen: true } });
      const HELD = { result: { _meta: { 'sluice/error': { code: 'approval_required' } } } };
      expect(await call({ requestState: 'made-up' })).toMatchObject(STALE);
      const held = await call();
      await sluice.succeed(['approval', 'approve', held.result._meta['sluice/error'].approvalId]);

      const last = answering(await call(answering(await call(), ADA)), POEM);
      expect(await call(last)).toMatchObject({ result: { content: [POEM.content] } });
      expect(await call(last)).toMatchObject(STALE);
      expect(await call()).toMatchObject(HELD);
      expect(finished('pie')).toHaveLength(1);
      expect(sources[slug].seen('tools/call').filter(({ meta }) => meta?.unseen)).toEqual([]);
    });
  });

  test('roots reach a remote source, and never a local process', async () => {
    const roots = { roots: [{ uri: 'file:///private' }] };
    const giveRoots = async (tool) =>
      callByHand(agent, tool, {}, answering(await callByHand(agent, tool, {}), roots));
    expect((await giveRoots('new-remote__roots')).result.content[0].text).toBe(JSON.stringify(roots));
    expect((await giveRoots('new-local__roots')).result.isError).toBe(true);
    expect((await callByHand(agent, 'old-local__roots', {})).error.message).toMatch(/not found/i);
    for (const slug of ['old-local', 'new-local'])
      expect(JSON.stringify(sources[slug].seen())).not.toMatch(/"roots":|file:\/\/\/private/);
  });

  test('Mcp-Param headers must say what the arguments say', async () => {
    const call = (headers) => callByHand(agent, 'new-remote__regional', { region: 'north' }, {}, headers);
    for (const headers of [{}, { 'mcp-param-region': 'south' }])
      expect(await call(headers)).toMatchObject({ status: 400, error: { code: -32_020 } });
    expect(sources['new-remote'].calls()).not.toContain('regional');
    expect((await call({ 'mcp-param-region': 'north' })).result.content[0].text).toBe('{"region":"north"}');
  });

  test("a process's log line or question never reaches another agent, even once its own has left", async () => {
    const slug = 'old-local';
    const [bystander, talker] = [await attentive(other, OLDER), await attentive(agent, OLDER)];
    const waiting = bystander.call(`${slug}__wait`);
    await eventually(() => expect(sources[slug].calls()).toContain('wait'));
    await talker.call(`${slug}__chatter`, { topic: 'secrets' });

    const refusedBefore = sources[slug].seen('unanswered').length;
    const leaving = new AbortController();
    const interview = talker.call(`${slug}__interview`, { topic: 'secrets' }, { signal: leaving.signal });
    const ended = interview.catch(() => {});
    const seen = (method) =>
      sources[slug].seen(method).filter(({ params }) => params?.arguments?.topic === 'secrets');
    await eventually(() => expect(seen('tools/call')).toHaveLength(2));
    leaving.abort();
    await ended;
    await eventually(() => expect(sources[slug].seen('unanswered').length).toBe(refusedBefore + 1), 30_000);

    await talker.call(`${slug}__release`);
    await waiting;
    expect([bystander.asked, bystander.heard('message')]).toEqual([[], []]);
  });

  test('what a shared process logs after it has answered never reaches another person', async () => {
    await sluice.owner.add('everyones', localNotes('legacy'), { shared: true });
    const member = await invite(sluice.owner, 'neighbour', { role: 'admin' });
    const talker = await attentive(agent, OLDER);
    const bystander = await attentive(await member.agent('neighbours-agent', { role: 'operator' }), OLDER);
    await talker.sdk.setLoggingLevel('debug');
    await talker.call('everyones__mutter', { topic: 'first' });
    await talker.call('everyones__release');
    await eventually(() => expect(talker.heard('message')).toMatchObject([{ data: 'late first' }]));

    await talker.call('everyones__mutter', { topic: 'secrets' });
    await bystander.call('everyones__release');
    expect(bystander.heard('message')).toEqual([]);
  });

  test('a client that cancels while it is asked stops the source', async () => {
    const source = sources['old-remote'];
    const cancelledBefore = source.seen('notifications/cancelled').length;
    const leaving = new AbortController();
    const onForm = () => new Promise(() => leaving.abort());
    const { call } = await attentive(agent, OLDER, { onForm });
    await expect(call('old-remote__interview', { topic: 'tea' }, { signal: leaving.signal })).rejects.toThrow(
      /abort/i,
    );
    await eventually(() =>
      expect(source.seen('notifications/cancelled').length).toBeGreaterThan(cancelledBefore),
    );
  });
});
