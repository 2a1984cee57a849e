import { beforeAll, describe, expect, test } from '@jest/globals';
import {
  createKey,
  createWorkspace,
  disableSource,
  enableSource,
  listKeys,
  listTools,
  removeAgent,
  removeSource,
  revokeKey,
  setAgentGrants,
  showSource,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  codeOf,
  connect,
  inBothModes,
  localSource,
  openSession,
  remoteSource,
  toolCall,
} from './harness/index.ts';

const TOOLS = [
  { name: 'look', annotations: { readOnlyHint: true, openWorldHint: false } },
  { name: 'change', annotations: { readOnlyHint: false, openWorldHint: false } },
  { name: 'browse', annotations: { readOnlyHint: true, openWorldHint: true } },
  { name: 'half', annotations: { readOnlyHint: true } },
  { name: 'bare', annotations: {} },
];

const CLASSES = {
  local__look: 'read',
  local__change: 'edit',
  local__browse: 'action',
  local__half: 'action',
  local__bare: 'action',
  remote__look: 'action',
  remote__change: 'action',
};

const VERDICTS = {
  reader: { read: 'run', edit: 'hide', action: 'hide' },
  explorer: { read: 'run', edit: 'ask', action: 'ask' },
  editor: { read: 'run', edit: 'run', action: 'ask' },
  operator: { read: 'run', edit: 'run', action: 'run' },
};

const CODES = { run: 'ok', ask: 'approval_required', hide: 'tool_not_found' };

/** The longest that a withdrawn right may go on working. */
const REVOCATION_MS = 3000;

/** The outcome of one call by each way that there is to make it. */
async function tryEveryWay(agent, name) {
  const [slug, tool] = name.split('__');
  const client = await connect(agent, 'SDK 2.6 at 2026-07-28');
  const alone = connect(agent, 'SDK 1.32', { path: `/mcp/${slug}` }).then(
    (direct) => codeOf(direct.call(tool)),
    ({ code }) => (code === 404 ? 'tool_not_found' : code),
  );
  return Promise.all([
    codeOf(client.call(name)),
    codeOf(client.call('call_tool', { name })),
    codeOf(agent.call(name)),
    alone,
  ]);
}

const everyWay = (code) => [code, code, code, code];

inBothModes((sluice) => {
  let owner, local, remote;

  const callCount = () => local.calls().length + remote.calls().length;

  beforeAll(async () => {
    owner = sluice.owner;
    local = localSource({ tools: TOOLS });
    remote = await remoteSource({ tools: TOOLS.slice(0, 2) });
    await Promise.all([owner.add('local', local), owner.add('remote', remote)]);
  });

  describe('classes and roles', () => {
    test("a tool's class follows its labels only if it is local", async () => {
      const tools = (await owner.all(listTools)).filter(({ source }) => source !== 'library');
      expect(Object.fromEntries(tools.map((tool) => [tool.name, tool.class]))).toEqual(CLASSES);
    });

    test.each(Object.keys(VERDICTS))('a %s is shown, and can run, just what its role says', async (role) => {
      const agent = await owner.agent(role, { role });
      const listed = await (await connect(agent)).toolNames();
      for (const [name, toolClass] of Object.entries(CLASSES)) {
        const verdict = VERDICTS[role][toolClass];
        const before = callCount();
        const codes = await tryEveryWay(agent, name);
        expect({ name, codes, listed: listed.includes(name), reached: callCount() - before }).toEqual({
          name,
          codes: everyWay(CODES[verdict]),
          listed: verdict !== 'hide',
          reached: verdict === 'run' ? codes.length : 0,
        });
      }
    });

    test('a source that is not granted cannot be seen or called', async () => {
      const agent = await owner.agent('narrow', { role: 'operator', sources: ['local'] });
      const before = remote.calls().length;
      expect(await tryEveryWay(agent, 'remote__look')).toEqual(everyWay('tool_not_found'));
      expect(remote.calls()).toHaveLength(before);
      expect(await agent.slugs()).toEqual(['local']);
      expect(await tryEveryWay(agent, 'local__look')).toEqual(everyWay('ok'));
    });

    test('a disabled source sees nothing until it is enabled again', async () => {
      const agent = await owner.agent('steady', { role: 'operator' });
      const before = remote.calls().length;
      await owner.run(disableSource, { slug: 'remote' });
      expect(await agent.toolNames('remote')).toEqual([]);
      expect(await tryEveryWay(agent, 'remote__look')).not.toContain('ok');
      expect(remote.calls()).toHaveLength(before);
      await owner.run(enableSource, { slug: 'remote' });
      expect(await tryEveryWay(agent, 'remote__look')).toEqual(everyWay('ok'));
    });
  });

  describe('keys', () => {
    test("a key's scope narrows its agent's grants", async () => {
      const wide = await owner.agent('scoped', { role: 'operator' });
      const narrow = await owner.agent('scoped', { role: 'reader', sources: ['local'] });
      expect(await narrow.toolNames()).toEqual(['local__look']);
      expect(await codeOf(narrow.call('local__change'))).toBe('tool_not_found');
      expect(await codeOf(wide.call('local__change'))).toBe('ok');
    });

    test("a new key never widens its agent's grants", async () => {
      await owner.agent('modest', { role: 'reader', sources: ['local'] });
      expect(await (await owner.agent('modest')).toolNames()).toEqual(['local__look']);
      const greedy = await owner.agent('modest', { role: 'operator', sources: ['local', 'remote'] });
      expect(await greedy.toolNames()).toEqual(['local__look']);
      expect(await codeOf(greedy.call('local__change'))).toBe('tool_not_found');
    });

    test('a key in use stops when it expires', async () => {
      const agent = await owner.agent('brief', { expiresInSeconds: 3 });
      expect(await codeOf(agent.call('local__look'))).toBe('ok');
      await eventually(
        async () => expect(await codeOf(agent.call('local__look'))).toBe('unauthenticated'),
        3500,
      );
      expect(await owner.all(listKeys)).toContainEqual(
        expect.objectContaining({ id: agent.keyId, status: 'expired' }),
      );
    });

    test("a revoked key stops, even in an open session, and its agent's other key goes on", async () => {
      const [revoked, kept] = [await owner.agent('twice'), await owner.agent('twice')];
      const post = await openSession(revoked);
      expect((await post(toolCall('local__look'))).json.result.structuredContent.tool).toBe('look');

      await sluice.succeed(`key revoke ${revoked.keyId}`);
      await eventually(
        async () => expect((await post(toolCall('local__look'))).status).toBe(401),
        REVOCATION_MS,
      );
      expect(await codeOf(revoked.call('local__look'))).toBe('unauthenticated');
      expect(await codeOf(kept.call('local__look'))).toBe('ok');
    });

    test.each([
      ['its grants are taken away', 'tool_not_found', setAgentGrants, { grants: [] }],
      ['it is removed', 'unauthenticated', removeAgent, {}],
    ])('an agent stops when %s', async (_when, code, operation, input) => {
      const agent = await owner.agent(operation.name);
      expect(await codeOf(agent.call('local__look'))).toBe('ok');
      await owner.run(operation, { agent: operation.name, ...input });
      await eventually(async () => expect(await codeOf(agent.call('local__look'))).toBe(code), REVOCATION_MS);
    });

    test("one agent cannot use another's session", async () => {
      const post = await openSession(await owner.agent('first'));
      expect((await post(toolCall('local__look'), await owner.agent('second'))).status).toBe(404);
      expect((await post(toolCall('local__look'))).status).toBe(200);
    });
  });

  describe('boundaries', () => {
    test('nothing crosses between workspaces', async () => {
      await owner.run(createWorkspace, { slug: 'other' });
      const there = owner.in('other');
      await there.add('local', localSource({ name: 'elsewhere' }));
      const [insider, outsider] = [await there.agent('twin'), await owner.agent('twin')];

      expect((await insider.call('local__echo')).structuredContent.server).toBe('elsewhere');
      expect(await (await connect(insider)).toolNames()).not.toContain('local__look');
      expect(await insider.slugs()).toEqual(['local']);
      expect(await codeOf(outsider.call('local__echo'))).toBe('tool_not_found');
      expect(await codeOf(outsider.in('other').call('local__echo'))).toBe('workspace_not_found');
      expect(await codeOf(there.run(showSource, { slug: 'remote' }))).toBe('source_not_found');
      expect(await codeOf(there.run(createKey, { agent: 'x', sources: ['remote'] }))).toBe(
        'source_not_found',
      );
      expect(await codeOf(there.run(revokeKey, { id: outsider.keyId }))).toBe('key_not_found');
      expect((await there.all(listKeys)).map(({ id }) => id)).toEqual([insider.keyId]);
      expect((await owner.audit()).map(({ credentialId }) => credentialId)).not.toContain(insider.keyId);
    });

    test('a recreated slug inherits no grant and no secret', async () => {
      const guarded = await remoteSource({ bearer: 'first-owner-token' });
      await owner.add('reborn', guarded);
      const agent = await owner.agent('heir', { role: 'operator', sources: ['reborn'] });
      expect(await codeOf(agent.call('reborn__echo'))).toBe('ok');
      await owner.run(removeSource, { slug: 'reborn' });

      expect(await codeOf(owner.add('reborn', { mcp: guarded.mcp }))).toBe('secret_missing');
      const { connectionStatus } = await owner.add('reborn', {
        mcp: { url: guarded.url, transport: 'http' },
      });
      expect(connectionStatus).toBe('needs_auth');
      await owner.run(removeSource, { slug: 'reborn' });

      await owner.add('reborn', guarded);
      expect(await codeOf(agent.call('reborn__echo'))).toBe('tool_not_found');
      expect(await codeOf(owner.call('reborn__echo'))).toBe('ok');
    });
  });
});
