import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from '@jest/globals';
import { approveCall, waitForApproval } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { Actor, askingTools, asTeam, codeOf, hold, http, localSource, runSql } from './harness/index.ts';
import { localNotes } from './harness/protocol-sources.ts';
import { WanderingSession } from './harness/team/wandering-session.ts';

const LIMITS = { SLUICE_CALLS_PER_MINUTE: '40', SLUICE_CALLS_AT_ONCE: '8' };
const UPDATED = 'notifications/resources/updated';
const NOTE = 'sluice://notes/note://first';

const call = (name, input = {}) => ({ id: name, method: 'tools/call', params: { name, arguments: input } });

asTeam((sluice) => {
  let a, b, notes, tool;
  let agents = 0;

  const newAgent = () => sluice.owner.agent(`agent-${++agents}`, { role: 'operator' });
  const at = (url, { token }) => new Actor({ url }, token);
  const open = async (capabilities) => WanderingSession.open(a, (await newAgent()).token, capabilities);
  const hanging = () => tool.calls().filter((name) => name === 'hang').length;
  const edit = async () => (await newAgent()).call('notes__edit', { uri: 'note://first' });

  beforeAll(async () => {
    [notes, tool] = [localNotes('legacy'), localSource()];
    [a, b] = sluice.team.gatewayUrls;
    await sluice.owner.add('notes', notes);
    await sluice.owner.add('other', localNotes('legacy'));
    await sluice.owner.add('tool', tool);
    await sluice.owner.add('careful', localSource({ tools: askingTools('send') }));
  });

  test('a cancellation at one gateway stops the call at another, and no other session can', async () => {
    const [session, stranger] = [await open(), await open()];
    const before = hanging();
    const reply = session.post(a, call('tool__hang'));
    await eventually(() => expect(hanging()).toBe(before + 1));
    const cancellation = { method: 'notifications/cancelled', params: { requestId: 'tool__hang' } };

    await stranger.post(b, cancellation);
    await session.ask(a, 'tools/call', { name: 'tool__echo' });
    expect(tool.seen('notifications/cancelled')).toEqual([]);

    await session.post(b, cancellation);
    expect(await (await reply).ended).toBeUndefined();
    await eventually(() => expect(tool.seen('notifications/cancelled')).toHaveLength(1));
  });

  test("answers at one gateway reach a source's questions at another", async () => {
    const session = await open({ elicitation: {}, sampling: {} });
    const reply = await session.post(a, call('notes__interview', { topic: 'tides' }));
    const who = await reply.next('elicitation/create');
    await session.post(b, { id: who.id, result: { action: 'accept', content: { name: 'Ann' } } });
    const poem = await reply.next('sampling/createMessage');
    const content = { type: 'text', text: 'High water.' };
    await session.post(b, { id: poem.id, result: { role: 'assistant', model: 'any', content } });
    expect((await reply.ended).result.content).toEqual([content]);
  });

  test('a link that a result gave at one gateway can be read at another', async () => {
    const session = await open();
    const read = () => session.ask(b, 'resources/read', { uri: 'note://by-id/linked' });
    expect((await read()).error).toBeDefined();
    await session.ask(a, 'tools/call', { name: 'notes__link' });
    expect((await read()).result.contents[0].text).toBe('Note linked.');
  });

  test('a subscription at one gateway feeds the stream at another, once, until it is ended at either', async () => {
    const session = await open();
    const stream = await session.send(b, 'GET');
    const count = (method) => stream.messages().filter((message) => message.method === method).length;
    const editAndWait = async (times) => {
      await edit();
      await eventually(() => expect(count('notifications/resources/list_changed')).toBe(times));
    };
    for (const gateway of [a, b, a])
      expect((await session.ask(gateway, 'resources/subscribe', { uri: NOTE })).result).toEqual({});
    await editAndWait(1);
    expect((await stream.next(UPDATED)).params).toEqual({ uri: NOTE });

    await session.ask(a, 'resources/unsubscribe', { uri: NOTE });
    await editAndWait(2);
    expect(count(UPDATED)).toBe(1);
  });

  test('ending a session at one gateway ends its call and its stream at another, and its id everywhere', async () => {
    const session = await open();
    const stream = await session.send(a, 'GET');
    const before = hanging();
    const reply = session.post(a, call('tool__hang'));
    await eventually(() => expect(hanging()).toBe(before + 1));

    expect((await session.send(b, 'DELETE')).status).toBe(200);
    for (const gateway of [a, b]) expect((await session.post(gateway, call('tool__echo'))).status).toBe(404);
    expect([await stream.ended, await (await reply).ended]).toEqual([undefined, undefined]);
  });

  test('a decision at one gateway wakes the wait at another, and is told on a stream at another', async () => {
    const agent = await sluice.owner.agent('asker');
    const id = await hold(at(a, agent), 'careful__send', { n: 1 });
    const waiting = at(b, agent).run(waitForApproval, { id });
    await at(a, sluice.owner).run(approveCall, { id });
    expect((await waiting).structuredContent.input).toEqual({ n: 1 });

    const session = await WanderingSession.open(a, agent.token, { elicitation: { url: {} } });
    const stream = await session.send(b, 'GET');
    const { error } = await session.ask(a, 'tools/call', { name: 'careful__send' });
    const [{ elicitationId }] = error.data.elicitations;
    await sluice.owner.run(approveCall, { id: elicitationId });
    expect((await stream.next('notifications/elicitation/complete')).params).toEqual({ elicitationId });
  });

  test('the calls a minute count over both gateways', async () => {
    const agent = await newAgent();
    const codes = [];
    for (let made = 0; made < 50; made++)
      codes.push(await codeOf(at(made % 3 ? a : b, agent).call('tool__echo')));
    expect(codes).toEqual([...Array(40).fill('ok'), ...Array(10).fill('rate_limited')]);
  });

  test('calls side by side pass that limit by no more than their number', async () => {
    const agent = await newAgent();
    let admitted = 0;
    const lanes = [a, a, a, b, b, b].map(async (url) => {
      while ((await codeOf(at(url, agent).call('tool__echo'))) === 'ok') admitted++;
    });
    await Promise.all(lanes);
    expect(admitted).toBeGreaterThanOrEqual(40);
    expect(admitted).toBeLessThanOrEqual(40 + lanes.length);
  });

  test('a gateway that stops finishes and records its calls, and its sessions go on at the other', async () => {
    const agent = await newAgent();
    const session = await WanderingSession.open(a, agent.token, { elicitation: {} });
    await session.ask(a, 'resources/subscribe', { uri: NOTE });
    const stream = await session.send(a, 'GET');
    const waits = () => notes.calls().filter((name) => name === 'wait');
    const running = at(a, agent).call('notes__wait');
    await eventually(() => expect(waits()).toHaveLength(1));

    const [leaving] = sluice.team.of('gateway');
    const stopped = leaving.stop();
    await stream.ended;
    expect((await http(`${a}/readyz`)).status).toBe(503);
    expect((await http(`${b}/readyz`)).status).toBe(200);

    const next = await session.send(b, 'GET');
    await eventually(async () => {
      await edit();
      expect(next.messages().map(({ method }) => method)).toContain(UPDATED);
    });
    await at(b, agent).call('notes__release');
    expect((await running).content[0].text).toBe('Released.');
    await stopped;
    expect(leaving.program.child.exitCode).toBe(0);
    const records = (await sluice.owner.audit()).filter((record) => record.tool === 'wait');
    expect(records.map(({ outcome }) => outcome)).toEqual(['ok']);
    await leaving.start();
  });

  test('a log level and an ended session hold at the other gateway, also after that has restarted', async () => {
    const [session, ended] = [await open(), await open()];
    await session.ask(a, 'logging/setLevel', { level: 'error' });
    await ended.send(a, 'DELETE');
    async function check() {
      const reply = await session.post(b, call('notes__chatter', { topic: 'tides' }));
      await reply.ended;
      expect(reply.messages().flatMap(({ params }) => params?.data ?? [])).toEqual(['error tides']);
      expect((await ended.post(b, call('tool__echo'))).status).toBe(404);
    }
    await check();

    const second = sluice.team.of('gateway')[1];
    await second.stop('SIGKILL');
    await second.start();
    // It is told once the other has heard that it is there.
    await eventually(check);
  });

  test('calls at once count over both gateways, and those of one that is killed stop counting', async () => {
    const agent = await newAgent();
    const before = hanging();
    const held = Promise.allSettled(Array.from({ length: 8 }, () => at(a, agent).call('tool__hang')));
    await eventually(() => expect(hanging()).toBe(before + 8));
    await expect(at(b, agent).call('tool__echo')).rejects.toThrow('SLUICE_CALLS_AT_ONCE');

    const [first] = sluice.team.of('gateway');
    await first.stop('SIGKILL');
    await held;
    await eventually(() => at(b, agent).call('tool__echo'), 30_000);
    await first.start();
  });

  test('a key whose revocation is never announced stops at every gateway within 3 s', async () => {
    const [agent, other] = [await newAgent(), await newAgent()];
    const codes = (caller) => Promise.all([a, b].map((url) => codeOf(at(url, caller).call('tool__echo'))));
    expect(await codes(agent)).toEqual(['ok', 'ok']);
    // What auth commits for a revocation, without the event that follows.
    await runSql(
      sluice,
      'auth',
      `UPDATE auth_credentials SET "revokedAt" = "createdAt" WHERE id = '${agent.keyId}';
       UPDATE auth_revision SET value = value + 1`,
    );
    await sleep(3000);
    expect(await codes(agent)).toEqual(['unauthenticated', 'unauthenticated']);
    expect(await codes(other)).toEqual(['ok', 'ok']);
  });

  test('cut off from auth, a gateway serves known keys for a while, refuses after 10 s, and recovers', async () => {
    const agent = await newAgent();
    const codes = () => Promise.all([a, b].map((url) => codeOf(at(url, agent).call('tool__echo'))));
    await codes();
    // Frozen, they neither answer nor leave the bus, as behind a broken link.
    const signal = (name) => sluice.team.of('auth').forEach(({ program }) => program.child.kill(name));
    signal('SIGSTOP');
    try {
      const tenSeconds = sleep(10_000);
      expect(await codes()).toEqual(['ok', 'ok']);
      await tenSeconds;
      expect(await codes()).toEqual(['service_unavailable', 'service_unavailable']);
      expect((await sluice.http('/readyz')).status).toBe(503);
    } finally {
      signal('SIGCONT');
    }
    await eventually(async () => expect(await codes()).toEqual(['ok', 'ok']));
  });
}, LIMITS);
