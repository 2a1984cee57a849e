import { beforeAll, expect, test } from '@jest/globals';
import { waitForApproval } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { askingTools, connect, hold, inOneProcessAndSplit, localSource, refusal } from './harness/index.ts';
import { localNotes } from './harness/protocol-sources.ts';

inOneProcessAndSplit((sluice) => {
  let agent, notes, tool;

  const outcomesOf = async (name) =>
    (await sluice.owner.audit()).filter((record) => record.tool === name).map(({ outcome }) => outcome);

  beforeAll(async () => {
    notes = localNotes('legacy');
    tool = localSource({ tools: [{ name: 'hang' }, ...askingTools('send')] });
    await sluice.owner.add('notes', notes);
    await sluice.owner.add('tool', tool);
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test('on SIGTERM it is no longer ready, ends the waits for approval, and finishes and records its calls', async () => {
    const asker = await sluice.owner.agent('asker');
    const waiting = asker
      .run(waitForApproval, { id: await hold(asker, 'tool__send') })
      .catch((error) => error);
    const running = [agent.call('notes__wait'), (await connect(agent)).call('notes__wait')];
    await eventually(() => expect(notes.calls()).toHaveLength(2));

    const stopped = sluice.stop();
    await eventually(async () => expect((await sluice.http('/readyz')).status).toBe(503));
    expect((await sluice.http('/healthz')).status).toBe(200);
    expect(await waiting).toMatchObject({ code: 'approval_pending' });
    await agent.call('notes__release');
    for (const { content } of await Promise.all(running)) expect(content[0].text).toBe('Released.');
    await stopped;
    expect(sluice.server.child.exitCode).toBe(0);

    await sluice.start({ SLUICE_DRAIN_MS: '200' });
    expect(await outcomesOf('wait')).toEqual(['ok', 'ok']);
  });

  test('when the time is up, each caller is told what became of its call, and that is recorded', async () => {
    const client = await connect(agent);
    const running = [client.call('tool__hang'), client.call('notes__wait')];
    await eventually(() => expect([tool.calls().length, notes.calls().length]).toEqual([1, 4]));
    await sluice.stop();
    expect(await Promise.all(running)).toMatchObject([
      refusal('service_unavailable'),
      refusal('outcome_unknown'),
    ]);

    await sluice.start({ SLUICE_DRAIN_MS: '3600000' });
    expect(await outcomesOf('hang')).toEqual(['error']);
    expect(await outcomesOf('wait')).toEqual(['ok', 'ok', 'outcome_unknown']);
  });

  test('a second Ctrl-C does not wait', async () => {
    const before = tool.calls().length;
    const hanging = agent.call('tool__hang').catch((error) => error);
    await eventually(() => expect(tool.calls()).toHaveLength(before + 1));
    sluice.server.child.kill('SIGINT');
    await eventually(async () => expect((await sluice.http('/readyz')).status).toBe(503));
    await sluice.stop('SIGINT');
    expect(await hanging).toMatchObject({ code: 'service_unavailable' });
  });
});
