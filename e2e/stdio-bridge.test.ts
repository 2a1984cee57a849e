import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { beforeAll, expect, test } from '@jest/globals';
import { onCleanUp } from '@sluice/testing';
import { asTeam, eventually, inOneProcess, localSource, projectFile } from './harness/index.ts';

function servesOverStdio(sluice) {
  let agent, source;

  async function connectOverStdio(mode, key, onChanged = () => {}) {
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
        env: { SLUICE_HOME: sluice.home, SLUICE_KEY: key },
      }),
    );
    return client;
  }

  beforeAll(async () => {
    source = localSource();
    await sluice.owner.add('tool', source);
    agent = await sluice.owner.agent('desktop');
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
      await client.callTool({ name: 'tool__count' }, { onprogress: ({ progress }) => steps.push(progress) });
      expect(steps).toEqual([1, 2, 3]);

      const [calls, cancels] = [source.calls().length, source.seen('notifications/cancelled').length];
      const stop = new AbortController();
      const hanging = client.callTool({ name: 'tool__hang' }, { signal: stop.signal }).catch(() => 'stopped');
      await eventually(() => expect(source.calls()).toHaveLength(calls + 1));
      stop.abort();
      expect(await hanging).toBe('stopped');
      await eventually(() => expect(source.seen('notifications/cancelled')).toHaveLength(cancels + 1));

      await sluice.stop();
      const meanwhile = echo({ asked: 'while away' });
      await sluice.start();
      expect((await meanwhile).structuredContent.input).toEqual({ asked: 'while away' });
      await eventually(() => expect(notices).toBeGreaterThan(0));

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
  });
}

inOneProcess(servesOverStdio);
asTeam(servesOverStdio);
