import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { temporaryFolder } from '@sluice/testing';
import { Actor, CLIENTS, connect, inEveryMode, projectFile, refusal, remoteSource } from './harness/index.ts';

const TOKEN = 'tracker-token-5f1c';

const officialServer = (name) => [
  process.execPath,
  projectFile(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`),
];

inEveryMode((sluice) => {
  let folder, tracker, reader, worker;

  const json = async (command) => JSON.parse(await sluice.succeed(`${command} --json`));

  beforeAll(async () => {
    folder = temporaryFolder();
    writeFileSync(join(folder, 'note.txt'), 'Grüße 👋');
    tracker = await remoteSource({ name: 'tracker', bearer: TOKEN });
    const memoryFile = `MEMORY_FILE_PATH=${join(folder, 'memory.jsonl')}`;

    await sluice.succeed(['mcp', 'add', 'files', '--', ...officialServer('filesystem'), folder]);
    await sluice.succeed(['mcp', 'add', 'memory', '--env', memoryFile, '--', ...officialServer('memory')]);
    await sluice.succeed(`mcp add tracker --url ${tracker.url} --bearer-env TRACKER`, { TRACKER: TOKEN });
    reader = new Actor(sluice, (await json('key create claude')).key);
    worker = new Actor(sluice, (await json('key create builder --role operator')).key);
  });

  test('the sources added from the command line are connected', async () => {
    const connected = { enabled: true, connectionStatus: 'connected' };
    expect(await json('source list')).toMatchObject(
      ['files', 'library', 'memory', 'tracker'].map((slug) => ({
        slug,
        ...connected,
        type: slug === 'library' ? 'library' : 'mcp',
      })),
    );
    expect(await sluice.succeed('mcp list')).toMatch(
      /files.*connected[^]*memory.*connected[^]*tracker.*connected/,
    );
    await sluice.succeed('mcp doctor');
  });

  describe.each(CLIENTS)('%s', (name) => {
    test('lists and calls the tools of every source at one address', async () => {
      const client = await connect(worker, name);
      expect(await client.toolNames()).toEqual(
        expect.arrayContaining([
          'list_sources',
          'call_tool',
          'files__read_text_file',
          'memory__read_graph',
          'tracker__echo',
        ]),
      );

      const note = await client.call('files__read_text_file', { path: join(folder, 'note.txt') });
      expect(note.content).toEqual([{ type: 'text', text: 'Grüße 👋' }]);

      const entity = { name, entityType: 'client', observations: ['It was here.'] };
      await client.call('memory__create_entities', { entities: [entity] });
      expect((await client.call('memory__read_graph')).structuredContent.entities).toContainEqual(entity);
      expect(readFileSync(join(folder, 'memory.jsonl'), 'utf8')).toContain(name);

      const { structuredContent } = await client.call('tracker__echo', { from: name });
      expect(structuredContent).toEqual({ server: 'tracker', tool: 'echo', input: { from: name } });
    });

    test('reaches one source under its own names', async () => {
      const client = await connect(worker, name, { path: '/mcp/files' });
      expect(await client.toolNames()).toEqual(
        (await worker.toolNames('files')).map((tool) => tool.replace('files__', '')),
      );
      const note = await client.call('read_text_file', { path: join(folder, 'note.txt') });
      expect(note.content[0].text).toBe('Grüße 👋');
      await expect(client.call('tracker__echo')).rejects.toMatchObject({ code: -32_602 });
    });

    test('reads with a default key, and cannot write with it', async () => {
      const client = await connect(reader, name);
      const path = join(folder, 'unwanted.txt');
      expect((await client.call('files__list_directory', { path: folder })).content[0].text).toContain(
        'note.txt',
      );
      expect(await client.call('files__write_file', { path, content: 'x' })).toMatchObject(
        refusal('approval_required'),
      );
      expect(existsSync(path)).toBe(false);
    });

    test('gets instructions, and finds its way with the built-in tools', async () => {
      const client = await connect(worker, name);
      expect(client.sdk.getInstructions()).toContain('list_sources');
      expect((await client.call('list_sources')).structuredContent.items).toHaveLength(4);
      const result = await client.call('call_tool', { name: 'tracker__echo', arguments: { n: 1 } });
      expect(result.structuredContent.input).toEqual({ n: 1 });
    });
  });

  test('every source can be listed and called over REST', async () => {
    expect(await worker.toolNames()).toEqual(
      expect.arrayContaining(['files__write_file', 'memory__read_graph', 'tracker__echo']),
    );
    const path = join(folder, 'rest.txt');
    await worker.call('files__write_file', { path, content: 'over REST' });
    expect(readFileSync(path, 'utf8')).toBe('over REST');
    expect(await worker.call('memory__read_graph')).toMatchObject({ structuredContent: { relations: [] } });
    expect(await worker.call('tracker__echo')).toMatchObject({ structuredContent: { server: 'tracker' } });
  });

  test("the source gets its own token, and never the agent's key", () => {
    const requests = tracker.seen().filter(({ headers }) => headers);
    expect(new Set(requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer ${TOKEN}`]),
    );
    expect(JSON.stringify(requests)).not.toContain(worker.token);
  });

  test('the command line calls a tool, and exports the record of it', async () => {
    expect(
      await sluice.succeed([
        'call',
        'files__read_text_file',
        JSON.stringify({ path: join(folder, 'note.txt') }),
      ]),
    ).toContain('Grüße 👋');
    await reader.call('memory__search_nodes', { query: 'x' });
    const records = (await sluice.succeed('audit export --json'))
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(records.slice(-2)).toMatchObject([
      { agent: null, source: 'files', tool: 'read_text_file', outcome: 'ok' },
      { agent: 'claude', source: 'memory', tool: 'search_nodes', outcome: 'ok', time: expect.any(String) },
    ]);
  });

  test("the set-up for a client holds this server's address", async () => {
    expect(await sluice.succeed('connect claude-code')).toContain(`${sluice.url}/mcp`);
  });
});
