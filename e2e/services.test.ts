import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { connect as joinNats } from '@nats-io/transport-node';
import { SERVICES } from '@sluice/contracts';
import { cleanUp, describeWithNats, eventually, freePort, onCleanUp, startNats } from '@sluice/testing';
import Sqlite from 'better-sqlite3';
import { connect, localSource, Sluice } from './harness/index.ts';

describeWithNats('services started one by one, on a broker of their own', () => {
  const sluice = new Sluice('embedded');
  const running = {};
  let natsUrl, agent;

  function startService(name) {
    const flags = name === 'gateway' ? ['--port', new URL(sluice.url).port] : [];
    running[name] = sluice.spawn(['start', '--service', name, ...flags], { NATS_URL: natsUrl });
  }

  const untilReady = () =>
    eventually(async () => expect((await sluice.http('/readyz')).status).toBe(200), 45_000).catch((cause) => {
      throw new Error(`The services did not come up:\n${sluice.printed}`, { cause });
    });

  beforeAll(async () => {
    natsUrl = await startNats();
    sluice.url = `http://127.0.0.1:${await freePort()}`;
    for (const name of SERVICES.toReversed()) startService(name);
    await untilReady();
    await sluice.owner.add('tool', localSource({ env: { SECRET: 'kept-in-the-vault' } }));
    agent = await sluice.owner.agent('worker');
  });
  afterAll(cleanUp);

  test('the command line reaches them by address and token', async () => {
    const env = { SLUICE_URL: sluice.url, SLUICE_TOKEN: sluice.owner.token };
    const sources = JSON.parse(await new Sluice('embedded').succeed('source list --json', env));
    expect(sources).toMatchObject([{ slug: 'library' }, { slug: 'tool', connectionStatus: 'connected' }]);
  });

  test('a warm read is one request to connectors and one to the audit log', async () => {
    const client = await connect(agent);
    const watcher = await joinNats({ servers: natsUrl });
    onCleanUp(() => watcher.close());
    const subjects = [];
    watcher.subscribe('sluice.>', { callback: (_error, { subject }) => subjects.push(subject) });

    for (const read of [() => client.call('tool__echo'), () => agent.call('tool__echo')]) {
      await read();
      await watcher.flush();
      subjects.length = 0;
      expect((await read()).structuredContent.tool).toBe('echo');
      await watcher.flush();
      // Revisions are polled, and last uses and reports sent, on a timer, outside any call.
      expect(
        subjects.filter((subject) => !/\.(get_revision|ping|note_uses|gateway_report)\./.test(subject)),
      ).toEqual([
        expect.stringMatching(/^sluice\.connectors\.relay\.gateway\.host_/),
        'sluice.registry.append_audit.gateway',
      ]);
    }
    // While it listens to every subject, the broker never reports a service as missing.
    await watcher.close();
  });

  test('without the audit log no write starts and no result leaves, and both resume with it', async () => {
    const writes = localSource({ tools: [{ name: 'write', annotations: {} }] });
    await sluice.owner.add('writes', writes);
    const operator = await sluice.owner.agent('operator', { role: 'operator' });
    const callBoth = () => Promise.allSettled([operator.call('writes__write'), operator.call('tool__echo')]);
    const answered = [{ status: 'fulfilled' }, { status: 'fulfilled' }];
    expect(await callBoth()).toMatchObject(answered);

    await running.registry.stop();
    const refused = { reason: { mapping: { status: 503 } } };
    expect(await callBoth()).toMatchObject([refused, refused]);
    expect(writes.calls()).toEqual(['write']);

    startService('registry');
    await eventually(async () => expect(await callBoth()).toMatchObject(answered), 30_000);
  });

  test('a call names the service that is down, and works once that is back', async () => {
    await running.connectors.stop();
    await expect(agent.call('tool__echo')).rejects.toMatchObject({
      code: 'service_unavailable',
      message: expect.stringContaining('connectors'),
    });
    await eventually(async () => expect((await sluice.http('/readyz')).status).toBe(503));
    expect((await sluice.http('/healthz')).status).toBe(200);

    startService('connectors');
    await untilReady();
    expect((await agent.call('tool__inspect')).structuredContent.env.SECRET).toBe('kept-in-the-vault');
  });

  test('Sluice is not ready while the vault is down', async () => {
    await running.vault.stop();
    await eventually(async () =>
      expect(await sluice.http('/readyz')).toMatchObject({
        status: 503,
        text: expect.stringContaining('vault'),
      }),
    );
    startService('vault');
    await untilReady();
  });

  test('a revoked key stops even if the event that announces it is lost', async () => {
    const revoked = await sluice.owner.agent('revoked');
    await revoked.call('tool__echo');
    // What auth commits for a revocation, without the event that follows.
    const store = new Sqlite(join(sluice.home, 'data', 'auth.sqlite'));
    store.transaction(() => {
      store.prepare('UPDATE auth_credentials SET revokedAt = createdAt WHERE id = ?').run(revoked.keyId);
      store.exec('UPDATE auth_revision SET value = value + 1');
    })();
    store.close();
    await eventually(() => expect(revoked.call('tool__echo')).rejects.toThrow('revoked'));
    await agent.call('tool__echo');
  });

  test('a service that cannot find its broker says so', async () => {
    const closed = `127.0.0.1:${await freePort()}`;
    for (const env of [{}, { NATS_URL: closed }, { NATS_URL: `nats://${closed}` }]) {
      const ended = await new Sluice('embedded').cli('start --service vault', env);
      expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining('NATS_URL') });
    }
  });
});
