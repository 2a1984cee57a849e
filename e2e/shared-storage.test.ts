import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import {
  addSource,
  approveCall,
  createWorkspace,
  denyCall,
  listMembers,
  showApproval,
  showSource,
  verifyAudit,
} from '@sluice/contracts';
import {
  cleanUp,
  describeWithNats,
  describeWithPostgres,
  eventually,
  freePort,
  startNats,
  startPostgres,
  temporaryFolder,
} from '@sluice/testing';
import {
  askingTools,
  asTeam,
  hold,
  localSource,
  runSql,
  signInAt,
  SignInProvider,
  Sluice,
  trustedCertificate,
} from './harness/index.ts';

const times = (count, attempt) => Promise.allSettled(Array.from({ length: count }, (_none, n) => attempt(n)));
const fulfilled = (results) => results.filter(({ status }) => status === 'fulfilled');

/** For two replicas each of the vault, auth and the registry, which started together on an empty database. */
function keepsItsPromises(sluice) {
  let mail;
  beforeAll(async () => {
    mail = localSource({ tools: [{ name: 'echo' }, ...askingTools('send')] });
    await sluice.owner.add('mail', mail);
  });

  test('there is one owner, with one token, and one key for each workspace', async () => {
    expect(await sluice.owner.all(listMembers)).toHaveLength(1);
    expect(await runSql(sluice, 'auth', "SELECT id FROM auth_credentials WHERE kind = 'host'")).toHaveLength(
      1,
    );
    expect(fulfilled(await times(10, () => sluice.owner.run(createWorkspace, { slug: 'new' })))).toHaveLength(
      1,
    );
    expect(fulfilled(await times(10, (n) => sluice.owner.in('new').agent(`agent-${n}`)))).toHaveLength(10);
    expect(await runSql(sluice, 'vault', 'SELECT workspace FROM vault_keys ORDER BY workspace')).toEqual([
      { workspace: 'default' },
      { workspace: 'new' },
    ]);
    expect(await sluice.owner.in('new').run(verifyAudit, {})).toMatchObject({ intact: true });
  });

  test('the audit chain holds every one of many calls at once', async () => {
    const agent = await sluice.owner.agent('busy');
    expect(fulfilled(await times(150, () => agent.call('mail__echo')))).toHaveLength(150);
    expect((await sluice.owner.audit()).filter((record) => record.agent === 'busy')).toHaveLength(150);
    expect(await sluice.owner.run(verifyAudit, {})).toMatchObject({ intact: true });
  });

  test('a call is held once, decided once and run once', async () => {
    const agent = await sluice.owner.agent('eager');
    const ids = new Set((await times(20, () => hold(agent, 'mail__send'))).map(({ value }) => value));
    expect([...ids]).toEqual([expect.any(String)]);
    await sluice.owner.run(approveCall, { id: [...ids][0] });
    await times(20, () => agent.call('mail__send'));
    expect(mail.calls().filter((name) => name === 'send')).toHaveLength(1);

    const id = await hold(agent, 'mail__send', { text: 'a\0b' });
    const denials = fulfilled(await times(10, (n) => sluice.owner.run(denyCall, { id, reason: `no ${n}` })));
    expect(denials).toHaveLength(1);
    expect(await sluice.owner.run(showApproval, { id })).toMatchObject({ reason: denials[0].value.reason });
  });

  test('of sources added at once under one name, one is kept', async () => {
    const outcomes = await times(6, () => sluice.owner.add('twin', localSource()));
    expect(outcomes.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(5).fill('source_exists'));
  });
}

asTeam(
  (sluice) => {
    keepsItsPromises(sluice);

    test('whichever registry ends, the other keeps the source folders', async () => {
      const file = join(sluice.home, 'workspaces/default/sources/mail/config.json');
      await eventually(() => expect(existsSync(file)).toBe(true));
      for (const [index, registry] of sluice.team.of('registry').entries()) {
        await registry.stop('SIGKILL');
        const name = `Mail ${index}`;
        writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), name }));
        await eventually(async () =>
          expect(await sluice.owner.run(showSource, { slug: 'mail' })).toMatchObject({ name }),
        );
        await registry.start();
      }
    });

    test.each(['vault', 'library', 'auth', 'registry'])(
      '%s with another database is refused',
      async (service) => {
        const stray = sluice.spawnServer([], { DATABASE_URL: `sqlite:${temporaryFolder()}` }, service);
        expect(await stray.ended()).toMatchObject({
          code: 1,
          stderr: expect.stringContaining('different database'),
        });
      },
    );

    test.each(['auth', 'registry'])(
      '%s with another home needs a name, and retires no token',
      async (service) => {
        const env = { SLUICE_HOME: temporaryFolder() };
        const unnamed = await sluice.spawnServer([], env, service).ended();
        expect(unnamed).toMatchObject({ code: 1, stderr: expect.stringContaining('SLUICE_INSTANCE') });

        const named = sluice.spawnServer([], { ...env, SLUICE_INSTANCE: 'far' }, service);
        await named.started();
        await sluice.owner.agent(`after-${service}`);
        expect(await sluice.succeed('person reset owner --from-host')).toContain('/setup#');
        expect(existsSync(join(env.SLUICE_HOME, 'workspaces'))).toBe(false);
        await named.stop();
      },
    );

    test('a token that is rotated just as PostgreSQL ends is saved once that is back', async () => {
      const { postgres } = sluice.team;
      const provider = await SignInProvider.start();
      await sluice.owner.run(addSource, { slug: 'tracker', url: provider.url });
      await signInAt(sluice.owner, provider, 'mine', { slug: 'tracker' });
      const agent = await sluice.owner.agent('signed-in', { role: 'operator' });
      const whoami = async () => (await agent.call('tracker__whoami')).content[0].text;
      expect(await whoami()).toBe('mine');

      provider.expireTokens();
      provider.onRefresh = () => postgres.stop('SIGQUIT');
      const interrupted = whoami().catch(() => {});
      await eventually(() => expect(sluice.printed).toMatch(/"schema":"vault".*is not answering/));
      await expect(sluice.owner.all(listMembers)).rejects.toMatchObject({ mapping: { status: 503 } });
      await eventually(async () => expect((await sluice.http('/readyz')).status).toBe(503));
      await postgres.start();
      await interrupted;

      await eventually(async () => expect(await whoami()).toBe('mine'), 40_000);
      expect(provider.counts.refreshes).toBe(1);
      expect(sluice.printed).not.toContain(postgres.password);
    });
  },
  {},
  { vault: 2, registry: 2, connectors: 1 },
);

describeWithNats('replicas on SQLite', () => {
  afterAll(cleanUp);

  describe('in one folder', () => {
    const sluice = new Sluice('embedded');
    beforeAll(async () => {
      const [env, port] = [{ NATS_URL: await startNats() }, String(await freePort())];
      const start = (service, ...flags) => sluice.spawn(['start', '--service', service, ...flags], env);
      const services = ['vault', 'vault', 'auth', 'auth', 'registry', 'registry', 'library', 'connectors'];
      await Promise.all(services.map((service) => start(service).started()));
      await start('gateway', '--port', port).started();
      sluice.url = `http://127.0.0.1:${port}`;
    });
    keepsItsPromises(sluice);
  });

  test('of those that start together with different folders, one goes on', async () => {
    const env = { NATS_URL: await startNats() };
    const vaults = [1, 2, 3].map(() => new Sluice('embedded').spawn(['start', '--service', 'vault'], env));
    await eventually(() => expect(vaults.filter(({ running }) => running)).toHaveLength(1), 40_000);
    await vaults.find(({ running }) => running).started();
    for (const vault of vaults.filter(({ running }) => !running))
      expect(await vault.ended()).toMatchObject({ code: 1, stderr: expect.stringContaining('DATABASE_URL') });
  });
});

describeWithPostgres('one command on PostgreSQL', () => {
  afterAll(cleanUp);

  test('a wrong password stops the start, and is not shown', async () => {
    const { url } = await startPostgres();
    const sluice = new Sluice('embedded', { DATABASE_URL: url.replace('@', '-mistyped@') });
    const { code, stderr } = await sluice.spawnServer(['--port', '0']).ended();
    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringContaining('password authentication failed'),
    });
    expect(sluice.printed).not.toContain('mistyped');
  });

  test("with sslmode, the server's certificate must be one that is trusted", async () => {
    const certificate = await trustedCertificate();
    const postgres = await startPostgres(certificate);
    const authority = join(temporaryFolder(), 'authority.pem');
    const url = `${postgres.url}?sslmode=require`;
    const sluice = new Sluice('embedded');
    const failure = async (DATABASE_URL) =>
      (await sluice.spawnServer(['--port', '0'], { DATABASE_URL }).ended()).stderr;
    expect(await failure(url)).toMatch(/^.*Cannot open PostgreSQL.*self-signed certificate.*\n$/);
    expect(await failure(`${url}&sslrootcert=${authority}`)).toMatch(
      /Cannot open PostgreSQL.*authority\.pem/,
    );

    writeFileSync(authority, certificate.cert);
    await sluice.start({ DATABASE_URL: `${url}&sslrootcert=${authority}`, NODE_EXTRA_CA_CERTS: '' });
    const encrypted = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name LIKE 'sluice-%'`;
    expect(await postgres.query(encrypted)).toEqual([{ ssl: true }]);
    await sluice.stop();
  });

  describeWithNats('with and without --split', () => {
    test('serves the same data, and keeps none in the home', async () => {
      const sluice = new Sluice('embedded', { DATABASE_URL: (await startPostgres()).url });
      await sluice.start();
      await sluice.owner.add('tool', localSource({ env: { SECRET: 'kept-in-the-vault' } }));
      const agent = await sluice.owner.agent('worker');
      await sluice.stop();
      await sluice.start({}, ['--split']);
      expect((await agent.call('tool__inspect')).structuredContent.env.SECRET).toBe('kept-in-the-vault');
      expect(existsSync(join(sluice.home, 'data'))).toBe(false);
    });
  });
});
