import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  approveCall,
  createKey,
  deleteFile,
  disableSource,
  explain,
  exportFiles,
  importFiles,
  listApprovals,
  moveFile,
  purgeFile,
  readFile,
  searchTools,
  setAgentGrants,
  setPermissions,
  writeFile,
} from '@sluice/contracts';
import { codeOf, connect, hold, inOneProcess, invite, openSession, toolCall } from './harness/index.ts';
import { OAuthClient } from './harness/oauth-client.ts';

const library = 'notes';
const ALL_TOOLS =
  'delete_file file_history list_libraries list_tree move_file read_file restore_file search_files write_file'.split(
    ' ',
  );
const libraryToolsOf = async (client) =>
  (await client.toolNames()).filter((name) => ALL_TOOLS.includes(name));

inOneProcess((sluice) => {
  const asOwner = (operation, path, more) => sluice.owner.run(operation, { library, path, ...more });
  const write = (path, content) => asOwner(writeFile, path, { content });
  const textOf = async (path) => (await asOwner(readFile, path)).content;
  const agentWith = async (agent, ...grants) => {
    const actor = await sluice.owner.agent(agent);
    await sluice.owner.run(setAgentGrants, {
      agent,
      grants: grants.map((grant) => ({ source: library, ...grant })),
    });
    return actor;
  };

  beforeAll(async () => {
    for (const slug of [library, 'private'])
      await sluice.owner.run(addSource, { slug, config: { type: 'library' } });
  });

  test("an editor's token for /team works there, and learns nothing of /team-b", async () => {
    const terms = { agent: 'teammate', role: 'editor', sources: [library], path: '/team' };
    const client = await connect(await (await OAuthClient.register(sluice)).connect(sluice.owner, {}, terms));
    const output = async (name, input) => (await client.call(name, input)).structuredContent;
    expect(await libraryToolsOf(client)).toEqual(ALL_TOOLS);
    expect((await output('list_libraries')).items).toEqual([
      { library, name: library, access: [{ path: '/team', role: 'editor' }] },
    ]);
    const file = { library, path: '/team/plan.md' };
    await output('write_file', { ...file, content: '# Decisions\n## Database\nSQLite\n## Queue\nNATS\n' });
    await output('write_file', { ...file, section: 'decisions/database', content: 'Postgres' });
    await output('delete_file', file);
    expect(await codeOf(client.call('read_file', file))).toBe('path_not_found');
    await output('restore_file', file);
    expect(await output('read_file', { path: file.path, section: '1.1', version: null })).toMatchObject({
      content: '## Database\nPostgres\n',
      agent: 'teammate',
      version: 4,
    });
    await output('write_file', { library, path: '/team/other.md', content: 'Postgres and NATS and NATS' });

    const outside = [
      '/team-b/x.md',
      '/team-b/gone.md',
      '/Team/x.md',
      '/team.md',
      '/team/../team-b/x.md',
      '/team%2F..%2Fx.md',
    ];
    const probes = [
      ...['/', '/team-b', '/tea'].flatMap((path) => [
        ['list_tree', { path, limit: 2 }],
        ['list_tree', { path, depth: 1 }],
        ['list_tree', { path, deleted: true }],
        ['list_tree', { path, cursor: Buffer.from('/team-b').toString('base64url') }],
        ['search_files', { path, query: 'postgres nats', limit: 1 }],
        ['search_files', { path, query: 'secret' }],
        ['delete_file', { path, recursive: true }],
        ['restore_file', { path }],
        ['move_file', { path, to: '/team/taken' }],
      ]),
      ...outside.flatMap((path) => [
        ...['read_file', 'file_history', 'delete_file', 'restore_file'].map((name) => [name, { path }]),
        ['write_file', { path, content: 'mine', ifVersion: 9 }],
        ['move_file', { path, to: '/team/taken.md' }],
        ['move_file', { path: file.path, to: path }],
      ]),
    ];
    const probeAll = () =>
      Promise.all(probes.map(([name, input]) => client.call(name, { library, ...input })));
    const before = await probeAll();
    expect(before.filter(({ isError }) => !isError)).toHaveLength(6);
    for (const path of outside.slice(0, 4)) await write(path, '# Postgres\nsecret NATS');
    await asOwner(deleteFile, '/team-b/gone.md');
    expect(await probeAll()).toEqual(before);
    expect(await textOf('/team-b/x.md')).toContain('secret');

    const inLibrary = async (slug) =>
      JSON.stringify(await client.call('list_tree', { library: slug })).replace(slug, '');
    expect(await inLibrary('private')).toBe(await inLibrary('absent'));
  });

  test('a prefix with a star is refused with what to write, on a key and in a grant', async () => {
    const keyFor = (path) => sluice.owner.run(createKey, { agent: 'starred', sources: [library], path });
    const advice = 'In place of /team/*, write /team';
    for (const path of ['/team/*', '/team/**', '/team-*', '*'])
      await expect(keyFor(path)).rejects.toThrow(advice);
    expect((await keyFor('/team')).agentCreated).toBe(true);
    const grants = [{ source: library, role: 'reader', path: '/team/*.md' }];
    await expect(sluice.owner.run(setAgentGrants, { agent: 'starred', grants })).rejects.toThrow(advice);
  });

  test('a file that was moved in keeps its past to itself', async () => {
    await write('/hidden/draft.md', 'secret\npublic\n');
    await write('/hidden/draft.md', 'public\n');
    await asOwner(moveFile, '/hidden/draft.md', { to: '/open/draft.md' });
    const client = await connect(await agentWith('newcomer', { role: 'editor', path: 'open/' }));
    const path = '/open/draft.md';
    const replies = await Promise.all([
      client.call('file_history', { path }),
      client.call('read_file', { path, version: 1 }),
      client.call('restore_file', { path, version: 1 }),
      client.call('write_file', { path, content: '', ifVersion: 1 }),
    ]);
    expect(await Promise.all(replies.map(async (reply) => codeOf(Promise.resolve(reply))))).toEqual([
      'ok',
      'version_not_found',
      'version_not_found',
      'version_conflict',
    ]);
    expect(JSON.stringify(replies)).not.toMatch(/hidden|secret/);
    expect((await asOwner(readFile, path, { version: 1 })).content).toContain('secret');
  });

  test('a role holds under its own prefix, in either form of Unicode', async () => {
    const agent = await agentWith(
      'mixed',
      { role: 'reader' },
      { role: 'editor', path: '/cafe\u0301' },
      { role: 'editor', path: '/a%20b' },
    );
    const writeAt = (path) => codeOf(agent.call('write_file', { path, content: path }));
    expect(
      await Promise.all(['/café/a.md', '/cafe\u0301/b.md', '/cafe/a.md', '/a b/a.md'].map(writeAt)),
    ).toEqual(['ok', 'ok', 'forbidden', 'forbidden']);
    expect(await codeOf(agent.call('read_file', { path: '/team-b/x.md' }))).toBe('ok');
    expect(await codeOf(agent.call('move_file', { path: '/team-b/x.md', to: '/café/x.md' }))).toBe(
      'forbidden',
    );
    const verdictAt = async (path) =>
      (await sluice.owner.run(explain, { agent: 'mixed', tool: 'notes__write_file', path })).verdict;
    expect([await verdictAt('/café/a.md'), await verdictAt('/a.md')]).toEqual(['run', 'hide']);
  });

  test('the tools are listed once, and only those that the agent has in some library', async () => {
    const [none, reader, all] = await Promise.all([
      agentWith('none'),
      agentWith('reader', { role: 'reader' }),
      sluice.owner.agent('all', { role: 'editor' }),
    ]);
    const lists = await Promise.all(
      [none, reader, all].map(async (agent) => libraryToolsOf(await connect(agent))),
    );
    expect(lists).toEqual([
      [],
      ['file_history', 'list_libraries', 'list_tree', 'read_file', 'search_files'],
      ALL_TOOLS,
    ]);
    const found = async (agent) =>
      (await agent.run(searchTools, { query: 'write a file' })).tools.filter(({ name }) =>
        name.includes('write_file'),
      );
    expect([await found(reader), await found(all)]).toMatchObject([[], [{ name: 'write_file' }]]);

    const file = { library, path: '/a.md', content: '' };
    expect(await Promise.all([none, reader].map((agent) => codeOf(agent.call('write_file', file))))).toEqual([
      'tool_not_found',
      'tool_not_found',
    ]);
    expect(await codeOf(reader.run(writeFile, file))).toBe('forbidden');
    await expect(all.call('list_tree')).rejects.toThrow(/Name a library. Yours: .*notes, private/);
    const alone = await connect(all, 'SDK 1.32', { path: '/mcp/private' });
    expect((await alone.call('list_tree')).structuredContent).toEqual({ items: [] });
    expect(await codeOf(alone.call('list_tree', { library }))).toBe('invalid_input');
  });

  test("an explorer's write waits for a person, and is audited under its library", async () => {
    const agent = await agentWith('asker', { role: 'explorer' });
    const file = { library, path: '/asked.md', content: 'once', mode: 'append' };
    const id = await hold(agent, 'write_file', file);
    expect(await sluice.owner.all(listApprovals)).toMatchObject([
      { id, tool: 'write_file', arguments: file },
    ]);
    expect(await codeOf(agent.run(writeFile, file))).toBe('approval_required');
    const resumed = toolCall('write_file', file);
    const { json } = await (
      await openSession(agent)
    )({ ...resumed, params: { ...resumed.params, requestState: 'x' } });
    expect(json.error.data.code).toBe('invalid_request_state');
    await expect(textOf(file.path)).rejects.toMatchObject({ code: 'path_not_found' });

    await sluice.owner.run(approveCall, { id });
    await agent.call('wait_for_approval', { id });
    expect(await hold(agent, 'write_file', file)).not.toBe(id);
    expect(await asOwner(readFile, file.path)).toMatchObject({ content: 'once', agent: 'asker' });
    const records = (await sluice.owner.audit()).filter((record) => record.agent === 'asker');
    expect(records.map(({ source, tool, outcome }) => `${source} ${tool} ${outcome}`)).toEqual(
      ['held', 'held', 'refused', 'ok', 'held'].map((outcome) => `notes write_file ${outcome}`),
    );
  });

  test('a block holds in its own library, on every surface', async () => {
    const agent = await sluice.owner.agent('blocked', { role: 'operator' });
    await sluice.owner.run(setPermissions, { slug: 'private', rules: { blockedTools: ['write_file'] } });
    const file = { library: 'private', path: '/a.md', content: '' };
    const calls = [
      agent.call('write_file', file),
      agent.run(writeFile, file),
      agent.call('private__write_file', file),
    ];
    expect(await Promise.all(calls.map(codeOf))).toEqual(['forbidden', 'forbidden', 'tool_not_found']);
    expect(await codeOf(agent.call('write_file', { ...file, library }))).toBe('ok');
  });

  test('a disabled library says so, but only to those who have it', async () => {
    const stranger = await agentWith('stranger', { role: 'reader' });
    await sluice.owner.run(disableSource, { slug: 'private' });
    const reads = [sluice.owner, stranger].map((actor) =>
      actor.run(readFile, { library: 'private', path: '/a.md' }),
    );
    expect(await Promise.all(reads.map(codeOf))).toEqual(['source_disabled', 'source_not_found']);
  });

  test('an agent that may only write learns no text from its errors', async () => {
    await write('/drop.md', '# Secret\nold\n');
    await write('/drop.md', '# Secret\nnew\n');
    const client = await connect(await agentWith('dropper', { role: 'editor', tools: ['write_file'] }));
    const attempts = [{ ifVersion: 1 }, { section: 'none' }].map((more) =>
      client.call('write_file', { path: '/drop.md', content: '', ...more }),
    );
    expect(await Promise.all(attempts.map(codeOf))).toEqual(['version_conflict', 'section_not_found']);
    expect(JSON.stringify(await Promise.all(attempts))).not.toMatch(/secret|new/i);
  });

  test('a member imports, exports and purges only within their grants', async () => {
    const member = await invite(sluice.owner, 'Member', {
      grants: [{ source: library, role: 'editor', path: '/open' }],
    });
    const files = [{ path: '/new.md', content: 'new' }];
    expect(await member.run(importFiles, { library, path: '/open', files })).toMatchObject({ created: 1 });
    expect((await member.all(exportFiles, { library })).map(({ path }) => path)).toEqual([
      '/open/draft.md',
      '/open/new.md',
    ]);
    await member.run(deleteFile, { library, path: '/open/new.md' });
    const refused = [
      member.run(importFiles, { library, files }),
      member.run(exportFiles, { library, path: '/team-b' }),
      member.run(purgeFile, { library, path: '/' }),
    ];
    expect(await Promise.all(refused.map(codeOf))).toEqual(['forbidden', 'forbidden', 'forbidden']);
    expect(await member.run(purgeFile, { library, path: '/open' })).toMatchObject({ files: 1 });
  });
});
