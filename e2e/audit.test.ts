import { beforeAll, expect, test } from '@jest/globals';
import { disableSource, removeSource, revokeKey } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { connect, inBothModes, localSource } from './harness/index.ts';

const TOOLS = [
  ...['echo', 'answer', 'dotted.name'].map((name) => ({ name })),
  ...['write', 'hang'].map((name) => ({ name, annotations: {} })),
];

inBothModes(
  (sluice) => {
    let source;

    const recordsOf = async (agent) =>
      (await sluice.owner.audit()).filter((record) => record.agent === agent);

    beforeAll(async () => {
      source = localSource({ tools: TOOLS });
      await sluice.owner.add('tool', source, { toolTimeoutMs: 600_000 });
    });

    test("each call and refusal is recorded by the time it is answered, under the source's own name", async () => {
      const agent = await sluice.owner.agent('claude');
      const client = await connect(agent);
      await client.call('tool__dotted_name');
      await agent.call('tool__answer', { result: { content: [], isError: true } });
      await client.call('call_tool', { name: 'tool__write' });
      await expect(agent.call('tool__missing')).rejects.toMatchObject({ code: 'tool_not_found' });
      await client.sdk.getPrompt({ name: 'tool__documentation' });

      const common = { credentialId: agent.keyId, person: expect.any(String) };
      expect(await recordsOf('claude')).toMatchObject([
        { ...common, kind: 'call', source: 'tool', tool: 'dotted.name', outcome: 'ok', code: null },
        { ...common, kind: 'call', source: 'tool', tool: 'answer', outcome: 'error' },
        {
          ...common,
          kind: 'call',
          source: 'tool',
          tool: 'write',
          outcome: 'held',
          code: 'approval_required',
        },
        { ...common, kind: 'call', outcome: 'refused', code: 'tool_not_found' },
        { ...common, kind: 'prompt', source: 'tool', tool: 'documentation', outcome: 'ok' },
      ]);
    });

    test('admin changes are recorded, and so are refused ones', async () => {
      const before = (await sluice.owner.audit()).length;
      await sluice.owner.add('passing', localSource());
      const agent = await sluice.owner.agent('meddler');
      await expect(agent.run(removeSource, { slug: 'passing' })).rejects.toMatchObject({
        mapping: { status: 403 },
      });
      await sluice.owner.run(revokeKey, { id: agent.keyId });
      await sluice.owner.run(disableSource, { slug: 'passing' });
      await sluice.owner.run(removeSource, { slug: 'passing' });

      const done = { kind: 'operation', agent: null, outcome: 'ok' };
      expect((await sluice.owner.audit()).slice(before)).toMatchObject([
        { ...done, tool: 'add_source', source: 'passing' },
        { ...done, tool: 'create_key', target: 'meddler' },
        { tool: 'remove_source', agent: 'meddler', outcome: 'refused' },
        { ...done, tool: 'revoke_key', target: agent.keyId },
        { ...done, tool: 'disable_source', source: 'passing' },
        { ...done, tool: 'remove_source', source: 'passing' },
      ]);
    });

    test('equal arguments have equal hashes, and others do not', async () => {
      const agent = await sluice.owner.agent('hasher');
      for (const text of ['same', 'same', 'other']) await agent.call('tool__echo', { text });
      const [first, second, third] = (await recordsOf('hasher')).map(({ argumentsHash }) => argumentsHash);
      expect(second).toBe(first);
      expect(third).not.toBe(first);
    });

    test('a write is on record before the source sees it, and so is how it ends', async () => {
      const client = await connect(await sluice.owner.agent('writer', { role: 'operator' }));
      const controller = new AbortController();
      const call = client.call('tool__hang', {}, { signal: controller.signal });
      await eventually(() => expect(source.calls()).toContain('hang'));
      expect(await recordsOf('writer')).toMatchObject([{ tool: 'hang', outcome: 'started' }]);

      controller.abort(new Error('Enough'));
      await expect(call).rejects.toThrow('Enough');
      const outcome = 'outcome_unknown';
      await eventually(async () =>
        expect(await recordsOf('writer')).toMatchObject([{ tool: 'hang', outcome, code: outcome }]),
      );
    });

    test('after a SIGKILL under load, every answered call and every started write is on record', async () => {
      const names = Array.from({ length: 16 }, (_, index) => `load-${index}`);
      const agents = await Promise.all(names.map((name) => sluice.owner.agent(name, { role: 'operator' })));
      const answered = names.map(() => 0);
      const load = Promise.allSettled(
        agents.map(async (agent, index) => {
          for (; ; answered[index]++) await agent.call(index % 2 ? 'tool__write' : 'tool__echo');
        }),
      );
      await eventually(() => expect(Math.min(...answered)).toBeGreaterThan(25), 40_000);
      await sluice.crash();
      await load;
      await sluice.start();

      const records = (await sluice.owner.audit()).filter(({ agent }) => names.includes(agent));
      for (const [index, name] of names.entries()) {
        const recorded = records.filter(({ agent, outcome }) => agent === name && outcome === 'ok').length;
        // The call that was in flight may have been recorded too.
        expect([answered[index], answered[index] + 1]).toContain(recorded);
      }
      const writesSeen = source.calls().filter((name) => name === 'write').length;
      expect(records.filter(({ tool }) => tool === 'write').length).toBeGreaterThanOrEqual(writesSeen);
    });
  },
  { SLUICE_CALLS_PER_MINUTE: '1000000' },
);
