import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { disableSource, removeSource, showSource } from '@sluice/contracts';
import { eventually, isRunning, temporaryFolder } from '@sluice/testing';
import { inEveryMode, localSource } from './harness/index.ts';

const SLUICE_ENV = { PRIVATE_TO_SLUICE: 'not-for-sources', SLUICE_CALLS_PER_MINUTE: '5000' };

/** Every process that a stubborn source has had, with its children. */
const familyOf = (source) => source.seen('child').flatMap(({ pid, childPid }) => [pid, childPid]);
const allEnded = (pids) => eventually(() => expect(pids.filter(isRunning)).toEqual([]));

inEveryMode((sluice) => {
  let agent;

  const statusOf = async (slug) => (await sluice.owner.run(showSource, { slug })).connectionStatus;

  async function runStubborn(slug) {
    const source = localSource({ stubborn: true });
    await sluice.owner.add(slug, source);
    await agent.call(`${slug}__echo`);
    expect(familyOf(source).slice(-2).map(isRunning)).toEqual([true, true]);
    return familyOf(source);
  }

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test("a local process gets its own variables and none of Sluice's", async () => {
    await sluice.owner.add(
      'curious',
      localSource({ env: { OWN: 'value', UNEXPANDED: '${PRIVATE_TO_SLUICE}' } }),
    );
    const { env } = (await agent.call('curious__inspect')).structuredContent;
    expect(env).toMatchObject({ OWN: 'value', UNEXPANDED: '${PRIVATE_TO_SLUICE}', PATH: expect.any(String) });
    expect(Object.keys(env).filter((name) => /SLUICE|NATS|DATABASE|NODE_CHANNEL/.test(name))).toEqual([]);
  });

  test('its arguments pass through no shell', async () => {
    const marker = join(temporaryFolder(), 'marker');
    const args = [
      `; touch ${marker}`,
      `$(touch ${marker})`,
      '$HOME',
      '*',
      'two words',
      '"quoted"',
      '',
      '--json',
    ];
    await sluice.succeed(['mcp', 'add', 'literal', '--', ...localSource({ args }).commandLine]);
    expect((await agent.call('literal__inspect')).structuredContent.args).toEqual(args);
    expect(existsSync(marker)).toBe(false);
  });

  test("one person's agents share one process", async () => {
    await sluice.owner.add('single', localSource());
    const callers = [agent, agent, await sluice.owner.agent('colleague')];
    const results = await Promise.all(callers.map((caller) => caller.call('single__inspect')));
    expect(new Set(results.map(({ structuredContent }) => structuredContent.pid)).size).toBe(1);
  });

  test('log lines on stdout are skipped', async () => {
    expect((await sluice.owner.add('noisy', localSource({ noisy: true }))).connectionStatus).toBe(
      'connected',
    );
    expect((await agent.call('noisy__echo', { n: 1 })).structuredContent.input).toEqual({ n: 1 });
  });

  test('a write whose process dies fails with the cause and is not repeated, and the next call works', async () => {
    const source = localSource({ tools: [{ name: 'die', annotations: {} }, { name: 'echo' }] });
    await sluice.owner.add('fragile', source, { toolTimeoutMs: 600_000 });
    await expect(agent.call('fragile__die')).rejects.toMatchObject({
      code: 'outcome_unknown',
      message: expect.stringMatching(/exit.* 3/),
    });
    await eventually(async () => expect(await statusOf('fragile')).toBe('failed'));

    expect((await agent.call('fragile__echo')).isError).toBeFalsy();
    await eventually(async () => expect(await statusOf('fragile')).toBe('connected'));
    expect(source.calls()).toEqual(['die', 'echo']);
  });

  test('a read whose process dies fails with the cause, and the next call works', async () => {
    await sluice.owner.add('brittle', localSource(), { toolTimeoutMs: 600_000 });
    await expect(agent.call('brittle__die')).rejects.toMatchObject({
      code: 'source_unavailable',
      message: expect.stringMatching(/exit.* 3/),
    });
    expect((await agent.call('brittle__echo')).isError).toBeFalsy();
  });

  test('a stubborn process and its child end when their source is disabled or removed', async () => {
    const families = await Promise.all([runStubborn('disabled'), runStubborn('removed')]);
    await sluice.owner.run(disableSource, { slug: 'disabled' });
    await sluice.owner.run(removeSource, { slug: 'removed' });
    await allEnded(families.flat());
  });

  test('nothing is left running once Sluice has stopped', async () => {
    const pids = [...(await runStubborn('stopped')), ...sluice.pids];
    await sluice.stop();
    const left = pids.filter(isRunning);
    const { exitCode } = sluice.server.child;
    await sluice.start();
    expect(left).toEqual([]);
    expect(exitCode).toBe(0);
  });

  test('nothing is left of a killed Sluice once it is back', async () => {
    const pids = [...(await runStubborn('killed')), ...sluice.pids];
    await sluice.stop('SIGKILL');
    await sluice.start();
    await allEnded(pids);
    expect((await agent.call('killed__echo')).isError).toBeFalsy();
  });
}, SLUICE_ENV);
