import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  approveCall,
  createKey,
  importSource,
  listAgents,
  listKeys,
  readFile,
  revokeKey,
  rotateVault,
  SERVICES,
  showSource,
  verifyAudit,
  writeFile,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  apiSource,
  askingTools,
  asTeam,
  hold,
  localSource,
  signInAt,
  SignInProvider,
} from './harness/index.ts';
import { Load } from './harness/team/load.ts';

/** Longer than a service waits for one that is away. */
const DOWN_MS = 4000;
const BACK_WITHIN_MS = 5000;
/** A caller that waited out this timeout would fail its test. */
const TEN_MINUTES = { toolTimeoutMs: 600_000 };
const LOG = { library: 'library', path: '/log.md' };
const CLEAR = [
  'service_unavailable',
  'audit_unavailable',
  'outcome_unknown',
  'timeout',
  'source_unavailable',
];

asTeam((sluice) => {
  let api, provider, load, operator, explorer;
  const revoked = [];
  /** The source's replies to the calls that it has not finished. */
  const unfinished = new Map();

  const order = (agent, name) => agent.call('shop__request', { method: 'POST', path: `/${name}` });
  const succeeding = async (call) => {
    const result = await call;
    if (result.isError) throw new Error(JSON.stringify(result));
  };
  const reached = () => api.seen.filter(({ method }) => method === 'POST').map(({ url }) => url.slice(1));

  const KINDS = {
    read: () => succeeding(operator.call('local__echo')),
    'signed-in': () => succeeding(operator.call('tracker__whoami')),
    action: (name) => succeeding(order(operator, name)),
    async approved(name) {
      const id = await hold(explorer, 'shop__request', { method: 'POST', path: `/${name}` });
      await sluice.owner.run(approveCall, { id });
      // An agent that was told of a failure tries again.
      const run = () => succeeding(explorer.call('wait_for_approval', { id }));
      await run().catch((error) => run().catch(() => Promise.reject(error)));
    },
    note: (name) => operator.run(writeFile, { ...LOG, content: `${name}\n`, mode: 'append' }),
    async key(name) {
      const { id } = await sluice.owner.run(createKey, { agent: name });
      await sluice.owner.run(revokeKey, { id });
      revoked.push(id);
    },
    source(slug) {
      const mcp = { transport: 'stdio', command: 'never-started', env: { SECRET: slug } };
      return sluice.owner.run(importSource, { slug, config: { type: 'mcp', mcp } });
    },
  };

  function answer({ url }, response) {
    if (url.startsWith('/slow')) unfinished.set(url, response.writeHead(200));
    return {};
  }

  function membersOf(name) {
    const { nats, postgres } = sluice.team;
    return { NATS: [nats], PostgreSQL: [postgres] }[name] ?? sluice.team.of(name);
  }

  const kill = (name) => Promise.all(membersOf(name).map((member) => member.stop('SIGKILL')));

  async function bringBack(name) {
    await Promise.all(membersOf(name).map((member) => member.start()));
  }

  /** Between the provider's new tokens and their arrival, while several calls wait for them. */
  async function killDuringRefresh(name) {
    const killed = new Promise((resolve) => {
      provider.onRefresh = () => ((provider.onRefresh = undefined), kill(name).then(resolve));
    });
    provider.expireTokens();
    const calls = Promise.allSettled(Array.from({ length: 5 }, KINDS['signed-in']));
    await killed;
    await sleep(DOWN_MS);
    await bringBack(name);
    expectClear((await calls).flatMap(({ reason }) => reason ?? []));
  }

  const failuresAmong = (attempts) =>
    attempts.flatMap(({ name, error }) => (error ? `${name}: ${error.message}` : []));

  function expectClear(errors) {
    const unclear = errors.filter(({ code }) => !CLEAR.includes(code));
    expect(unclear.map(({ code, message }) => `${code}: ${message}`)).toEqual([]);
  }

  beforeAll(async () => {
    const { owner } = sluice;
    [api, provider] = await Promise.all([apiSource(answer), SignInProvider.start()]);
    const config = { type: 'api', api: { baseUrl: api.origin, authType: 'bearer' }, ...TEN_MINUTES };
    await owner.run(addSource, { slug: 'shop', config, secrets: { token: 'kept-in-the-vault' } });
    await owner.add('local', localSource({ env: { SECRET: 'kept-in-the-vault' } }), TEN_MINUTES);
    await owner.run(addSource, { slug: 'tracker', url: provider.url });
    await signInAt(owner, provider, 'mine', { slug: 'tracker' });
    operator = await owner.agent('operator', { role: 'operator' });
    explorer = await owner.agent('explorer');
    load = new Load(KINDS);
  }, 120_000);

  test.each([...SERVICES, 'NATS', 'PostgreSQL'])(
    'when %s is killed under load, callers get a clear answer, and all is served within 5 s of its return',
    async (name) => {
      expect(failuresAmong(await load.round())).toEqual([]);
      const first = load.attempts.length;
      load.start();
      try {
        const slow = order(operator, `slow-${name}`).then(
          () => [],
          (error) => [error],
        );
        await eventually(() => expect(reached()).toContain(`slow-${name}`), 60_000);
        await kill(name);
        unfinished.get(`/slow-${name}`).end('{}');
        const whileDown = await load.round();
        expect(failuresAmong(whileDown)).not.toEqual([]);

        await bringBack(name);
        await sleep(BACK_WITHIN_MS);
        expect(failuresAmong(await load.round())).toEqual([]);
        expectClear(await slow);
      } finally {
        await load.stop();
      }
      expectClear(load.attempts.slice(first).flatMap(({ error }) => error ?? []));
    },
    240_000,
  );

  test('a call that a killed replica had taken ends in doubt, and the other replica takes over', async () => {
    const source = localSource({ tools: [...askingTools('hang'), { name: 'echo' }] });
    await sluice.owner.add('stuck', source, TEN_MINUTES);
    const call = operator.call('stuck__hang').catch((error) => error);
    await eventually(() => expect(source.calls()).toEqual(['hang']));
    const { stdout } = spawnSync('ps', ['-o', 'ppid=', '-p', String(source.seen('tools/call')[0].pid)]);
    const taker = sluice.team.of('connectors').find(({ pid }) => pid === Number(stdout));

    await taker.stop('SIGKILL');
    expect(await call).toMatchObject({ code: 'outcome_unknown' });
    await succeeding(operator.call('stuck__echo'));
    expect(source.calls()).toEqual(['hang', 'echo']);
    await taker.start();
  }, 120_000);

  test('a change that a service had taken when it froze ends in doubt', async () => {
    const [vault] = sluice.team.of('vault');
    process.kill(vault.pid, 'SIGSTOP');
    const refusal = await sluice.owner.run(rotateVault, {}).catch((error) => error);
    await kill('vault');
    await bringBack('vault');
    expect(refusal).toMatchObject({ code: 'outcome_unknown' });
  }, 120_000);

  test('an approved write whose commit got no answer ends in doubt, and its approval stays spent', async () => {
    const { postgres } = sluice.team;
    const id = await hold(explorer, 'write_file', { ...LOG, content: 'in doubt\n', mode: 'append' });
    await sluice.owner.run(approveCall, { id });
    await postgres.query(`
      CREATE FUNCTION hang_up() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()), pg_sleep(10); RETURN NULL; END';
      CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON library_versions INITIALLY DEFERRED
        FOR EACH ROW EXECUTE FUNCTION hang_up()`);
    const run = () => explorer.call('wait_for_approval', { id }).catch(({ code }) => code);
    const first = await run();
    await postgres.query('DROP FUNCTION hang_up CASCADE');
    expect([first, await run()]).toEqual(['outcome_unknown', 'approval_closed']);
  });

  test.each(['vault', 'NATS', 'PostgreSQL'])(
    'a sign-in is refreshed once, and kept, though %s is killed during the refresh',
    async (name) => {
      const before = provider.counts.refreshes;
      await killDuringRefresh(name);
      await eventually(KINDS['signed-in'], 20_000);
      expect(provider.counts.refreshes).toBe(before + 1);
    },
    120_000,
  );

  test("a killed replica's claim to a refresh does not hold up the next one", async () => {
    const [grant] = provider.grants;
    const { refreshToken } = grant;
    await killDuringRefresh('auth');
    // As with a provider whose refresh tokens last. A retired one is lost with the replica that had its successor.
    Object.assign(grant, { refreshToken, retired: [] });
    await eventually(KINDS['signed-in'], 20_000);
  }, 120_000);

  test('no action ran twice, and each that ran is in the audit log with what its caller was told', async () => {
    const names = reached();
    expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
    const acknowledged = [...load.acknowledged('action'), ...load.acknowledged('approved')];
    expect(names).toEqual(expect.arrayContaining(acknowledged));

    const records = await sluice.owner.audit();
    const recorded = (...outcomes) =>
      records
        .filter(({ outcome }) => outcomes.includes(outcome))
        .map(({ endpoint }) => endpoint?.split('/')[1]);
    expect(recorded('ok')).toEqual(expect.arrayContaining(acknowledged));
    expect(recorded('ok', 'started', 'outcome_unknown')).toEqual(expect.arrayContaining(names));
    const reads = records.filter(({ tool, outcome }) => tool === 'echo' && outcome === 'ok');
    expect(reads.length).toBeGreaterThanOrEqual(load.acknowledged('read').length);
    expect(await sluice.owner.run(verifyAudit, {})).toMatchObject({ intact: true });
  });

  test('no acknowledged change was lost or made twice, and no source lacks its secret', async () => {
    const { owner } = sluice;
    const notes = (await owner.run(readFile, LOG)).content.split('\n').filter(Boolean);
    expect(notes).toEqual(expect.arrayContaining(load.acknowledged('note')));
    expect(new Set(notes).size).toBe(notes.length);
    const agents = (await owner.all(listAgents)).map(({ name }) => name);
    expect(agents).toEqual(expect.arrayContaining(load.acknowledged('key')));
    expect(
      (await owner.all(listKeys)).filter(({ id, status }) => revoked.includes(id) && status !== 'revoked'),
    ).toEqual([]);
    const slugs = await owner.slugs();
    expect(slugs).toEqual(expect.arrayContaining(load.acknowledged('source')));
    for (const slug of slugs)
      expect(await owner.run(showSource, { slug })).toMatchObject({ slug, missingSecrets: [] });
  });
});
