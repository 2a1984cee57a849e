import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, test } from '@jest/globals';
import { eventually, onCleanUp } from '@sluice/testing';
import { asTeam, inOneProcess, localSource, projectFile } from './harness/index.ts';
import { localNotes } from './harness/protocol-sources.ts';

function servesOverStdio(sluice) {
  let agent, source;

  async function connectOverStdio(mode, key, onChanged = () => {}, env = {}) {
    const listChanged = { tools: { autoRefresh: false, debounceMs: 0, onChanged } };
    const client = new Client(
      { name: 'e2e', version: '1.0.0' },
      { versionNegotiation: { mode }, listChanged },
    );
    onCleanUp(() => client.close());
    const args = [projectFile('dist/sluice.js'), 'mcp', 'serve'];
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args,
        env: { SLUICE_HOME: sluice.home, SLUICE_KEY: key, ...env },
      }),
    );
    return client;
  }

  beforeAll(async () => {
    source = localSource();
    await sluice.owner.add('tool', source);
    await sluice.owner.add('notes', localNotes('legacy'));
    agent = await sluice.owner.agent('desktop', { role: 'operator' });
  });

  test.each([
    ['older', 'legacy'],
    ['newer', { pin: '2026-07-28' }],
  ])(
    'a client of the %s era calls, cancels and hears of changes, also after a restart',
    async (era, mode) => {
      let notices = 0;
      const client = await connectOverStdio(mode, agent.token, () => notices++);
      const echo = (input) => client.callTool({ name: 'tool__echo', arguments: input });
      expect((await echo({ text: 'é😀' })).structuredContent.input).toEqual({ text: 'é😀' });

      const steps = [];
      // The SDK's `onprogress` drops a step that it reads from the pipe together with the result.
      client.setNotificationHandler('notifications/progress', ({ params }) => {
        if (params.progressToken === 'counting') steps.push(params.progress);
      });
      await client.callTool({ name: 'tool__count', _meta: { progressToken: 'counting' } });
      expect(steps).toEqual([1, 2, 3]);

      const [calls, cancels] = [source.calls().length, source.seen('notifications/cancelled').length];
      const stop = new AbortController();
      const hanging = client.callTool({ name: 'tool__hang' }, { signal: stop.signal }).catch(() => 'stopped');
      await eventually(() => expect(source.calls()).toHaveLength(calls + 1));
      stop.abort();
      expect(await hanging).toBe('stopped');
      await eventually(() => expect(source.seen('notifications/cancelled')).toHaveLength(cancels + 1));

      const heard = [];
      client.fallbackNotificationHandler = async ({ method }) => void heard.push(method);
      const uri = 'sluice://notes/note://first';
      if (era === 'newer') await client.listen({ resourceSubscriptions: [uri], promptsListChanged: true });
      else await Promise.all([client.subscribeResource({ uri }), client.setLoggingLevel('error')]);

      await sluice.stop();
      const meanwhile = echo({ asked: 'while away' });
      await sluice.start();
      expect((await meanwhile).structuredContent.input).toEqual({ asked: 'while away' });
      await eventually(() => expect(notices).toBeGreaterThan(0));
      await eventually(async () => {
        await client.callTool({ name: 'notes__edit', arguments: { uri: 'note://first' } });
        expect(heard).toContain('notifications/resources/updated');
        expect(heard).toContain('notifications/prompts/list_changed');
      });
      if (era === 'older') {
        await eventually(async () => {
          heard.length = 0;
          await client.callTool({ name: 'notes__chatter', arguments: { topic: 'tea' } });
          expect(heard.filter((method) => method === 'notifications/message')).toHaveLength(1);
        });
      }

      const before = notices;
      await sluice.owner.add(era, localSource({ tools: [{ name: 'fresh' }] }));
      await eventually(() => expect(notices).toBeGreaterThan(before));
    },
  );

  test('a missing or wrong key is named', async () => {
    expect(await sluice.cli('mcp serve')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('SLUICE_KEY'),
    });
    await expect(connectOverStdio('legacy', 'sluice_key_wrong')).rejects.toThrow('not known here');
    expect((await sluice.cli('mcp serve', { SLUICE_KEY: 'Bearer x' })).stderr).toContain('SLUICE_KEY must');
  });

  test('a connection that cannot be made is named, and casts no doubt on the call', async () => {
    const env = { SLUICE_URL: sluice.url.replace('http:', 'https:') };
    await expect(connectOverStdio('legacy', agent.token, undefined, env)).rejects.toThrow(
      /Cannot reach https:/,
    );
  });
}

inOneProcess(servesOverStdio);
asTeam(servesOverStdio);
