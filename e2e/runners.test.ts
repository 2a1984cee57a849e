import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { addSource, disableSource, showSource } from '@sluice/contracts';
import { eventually, freePort, isRunning, temporaryFolder } from '@sluice/testing';
import { apiSource, asTeam, http, inOneProcess, localSource, remoteSource } from './harness/index.ts';
import { localNotes, remoteOffer } from './harness/protocol-sources.ts';
import { WanderingSession } from './harness/team/wandering-session.ts';

const onRunner = (source, runner) => ({ mcp: { ...source.mcp, runner } });
const many = (call) => Promise.all(Array.from({ length: 30 }, call));
const ABSENT = { connectionStatus: 'failed', diagnosis: { cause: 'runner' } };

inOneProcess((sluice) => {
  test("another runner's command is never started here, and the status says why", async () => {
    const source = localSource();
    const added = await sluice.owner.add('far', onRunner(source, 'lab'));
    expect(added).toMatchObject(ABSENT);
    expect(added.diagnosis.nextStep).toContain('SLUICE_RUNNER=lab');
    expect(source.seen()).toEqual([]);
    expect((await sluice.owner.add('near', onRunner(source, 'main'))).connectionStatus).toBe('connected');
  });

  test('a name that no runner can have is refused', async () => {
    await expect(sluice.owner.add('odd', onRunner(localSource(), 'a.b'))).rejects.toThrow('runner');
    expect(await sluice.cli('start --service connectors', { SLUICE_RUNNER: 'My Laptop' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('SLUICE_RUNNER'),
    });
  });
});

asTeam((sluice) => {
  let agent;

  const show = (slug) => sluice.owner.run(showSource, { slug });
  const inspect = async (slug) => (await agent.call(`${slug}__inspect`)).structuredContent;
  const sessionsAt = (source) =>
    new Set(source.seen('tools/call').map(({ headers }) => headers['mcp-session-id']));

  async function startConnectors(env, flags = []) {
    const program = sluice.spawnServer(flags, env, 'connectors');
    await program.started();
    return program;
  }

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test('a local server and an upstream session each stay on one replica, also when another joins', async () => {
    const [local, remote] = [localSource(), await remoteSource()];
    await sluice.owner.add('local', local);
    await sluice.owner.add('remote', remote);
    const callBoth = () => many(() => Promise.all([agent.call('local__echo'), agent.call('remote__echo')]));
    await callBoth();
    const third = await startConnectors();
    await callBoth();
    await third.stop();
    expect(local.seen('start')).toHaveLength(1);
    expect(sessionsAt(remote).size).toBe(1);
  });

  test('calls to a stateless server spread over the replicas, and disabling it ends the connection of each', async () => {
    let server;
    const offer = {
      tools: { look: (_input, context) => ((server = context.server), { content: [] }) },
      prompts: {},
    };
    await sluice.owner.add('stateless', await remoteOffer('modern', offer));
    // The broker picks a replica by chance, once for all the calls that travel together.
    await eventually(async () => {
      await many(() => agent.call('stateless__look'));
      expect(server.listeners.size).toBe(2);
    });
    await sluice.owner.run(disableSource, { slug: 'stateless' });
    await eventually(() => expect(server.listeners.size).toBe(0));
  });

  test("the rest of a write's long reply is read from the replica that keeps it", async () => {
    const api = await apiSource(() => 'x'.repeat(100_010));
    await sluice.owner.run(addSource, { slug: 'shop', baseUrl: api.origin });
    const [, notice] = (await agent.call('shop__request', { method: 'POST', path: 'orders' })).content;
    const readOn = JSON.parse(/\{.*/.exec(notice.text)[0]);
    for (const { content } of await many(() => agent.call('shop__request', readOn)))
      expect(content[0].text).toBe(`${'x'.repeat(11)}"`);
    expect(api.seen.filter(({ method }) => method === 'POST')).toHaveLength(1);
    api.close();
  });

  test('a source waits for its runner, runs only there, and names it while it is away', async () => {
    const source = localSource();
    const folder = temporaryFolder();
    writeFileSync(join(folder, 'note.md'), 'In the lab.');
    await sluice.cli(['mcp', 'add', 'bench', '--runner', 'lab', '--', ...source.commandLine]);
    await sluice.cli(['folder', 'add', 'papers', '~/', '--runner', 'lab']);
    expect([await show('bench'), await show('papers')]).toMatchObject([ABSENT, ABSENT]);
    expect(source.seen()).toEqual([]);

    const connected = (slug) =>
      eventually(async () => expect((await show(slug)).connectionStatus).toBe('connected'));
    const lab = await startConnectors({ SLUICE_RUNNER: 'lab', HOME: folder });
    await Promise.all(['bench', 'papers'].map(connected));
    expect(new Set(await many(async () => (await inspect('bench')).env.HOME))).toEqual(new Set([folder]));
    for (const { content } of await many(() => agent.call('papers__read', { path: 'note.md' })))
      expect(content[0].text).toContain('In the lab.');

    await lab.stop();
    await expect(agent.call('bench__echo')).rejects.toMatchObject({
      code: 'source_unavailable',
      message: expect.stringContaining('runner "lab" is not running'),
    });
    expect(await show('bench')).toMatchObject(ABSENT);
    expect(source.seen('start')).toHaveLength(1);
  });

  test('a runner that stops finishes its calls and questions, while new ones and watches move to its twin', async () => {
    const notes = localNotes('legacy');
    const port = await freePort();
    const health = () =>
      Promise.all(
        ['healthz', 'readyz'].map(async (path) => (await http(`http://127.0.0.1:${port}/${path}`)).status),
      );
    const first = await startConnectors({ SLUICE_RUNNER: 'twins' }, ['--health-port', String(port)]);
    await sluice.owner.add('twin', onRunner(localSource(), 'twins'));
    await sluice.owner.add('notes', onRunner(notes, 'twins'));
    const second = await startConnectors({ SLUICE_RUNNER: 'twins' });
    const { url } = sluice;
    const session = await WanderingSession.open(url, agent.token, { elicitation: {}, sampling: {} });
    const stream = await session.send(url, 'GET');
    await session.ask(url, 'resources/subscribe', { uri: 'sluice://notes/note://first' });
    const { pid } = await inspect('twin');
    const params = { name: 'notes__interview', arguments: { topic: 'tides' } };
    const reply = await session.post(url, { id: 1, method: 'tools/call', params });
    const who = await reply.next('elicitation/create');

    expect(await health()).toEqual([200, 200]);
    const stopped = first.stop();
    await eventually(async () => expect((await inspect('twin')).pid).not.toBe(pid));
    expect(await health()).toEqual([200, 503]);
    expect(new Set(await many(async () => (await inspect('twin')).pid)).size).toBe(1);
    await session.post(url, { id: who.id, result: { action: 'accept', content: { name: 'Ann' } } });
    const { id } = await reply.next('sampling/createMessage');
    const content = { type: 'text', text: 'High water.' };
    await session.post(url, { id, result: { role: 'assistant', model: 'any', content } });
    expect((await reply.ended).result.content).toEqual([content]);
    await stopped;
    expect([first.child.exitCode, isRunning(pid)]).toEqual([0, false]);

    await eventually(async () => {
      await agent.call('notes__edit', { uri: 'note://first' });
      expect(stream.messages().map(({ method }) => method)).toContain('notifications/resources/updated');
    });
    await session.send(url, 'DELETE');
    await second.stop();
  });

  test('a call that outlasts the time to stop is told the cause, and one after a kill finds a single new home', async () => {
    const source = localSource({ tools: [{ name: 'hang', annotations: {} }, { name: 'inspect' }] });
    const hasty = await startConnectors({ SLUICE_RUNNER: 'hasty', SLUICE_DRAIN_MS: '200' });
    await sluice.owner.add('slow', onRunner(source, 'hasty'));
    const hanging = agent.call('slow__hang').catch((error) => error);
    await eventually(() => expect(source.calls()).toEqual(['hang']));
    await hasty.stop();
    expect(await hanging).toMatchObject({
      code: 'outcome_unknown',
      message: expect.stringContaining('stopping'),
    });

    const killed = await startConnectors({ SLUICE_RUNNER: 'hasty' });
    const { pid } = await inspect('slow');
    await Promise.all([1, 2].map(() => startConnectors({ SLUICE_RUNNER: 'hasty' })));
    await killed.stop('SIGKILL');
    const pids = new Set(await many(async () => (await inspect('slow')).pid));
    expect([pids.size, pids.has(pid)]).toEqual([1, false]);
  });
});
