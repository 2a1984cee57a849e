import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { connect as joinNats } from '@nats-io/transport-node';
import { addSource, SERVICES } from '@sluice/contracts';
import { cleanUp, describeWithNats, onCleanUp, startNats } from '@sluice/testing';
import {
  eventually,
  freePort,
  signInAt,
  SignInProvider,
  Sluice,
  temporaryFolder,
  trustedCertificate,
} from './harness/index.ts';

describeWithNats('a sign-in, with two replicas each of auth and connectors', () => {
  const sluice = new Sluice('embedded');
  const subjects = [];
  let provider, agent, watcher;

  const whoami = async () => (await agent.call('tracker__whoami')).content[0].text;
  const fiftyCalls = () => Promise.all(Array.from({ length: 50 }, whoami));

  beforeAll(async () => {
    const env = { NATS_URL: await startNats(), NODE_EXTRA_CA_CERTS: join(temporaryFolder(), 'ca.pem') };
    writeFileSync(env.NODE_EXTRA_CA_CERTS, (await trustedCertificate()).cert);
    const port = String(await freePort());
    sluice.url = `http://127.0.0.1:${port}`;
    const start = (name) =>
      sluice.spawn(['start', '--service', name, ...(name === 'gateway' ? ['--port', port] : [])], env);
    SERVICES.forEach(start);
    await eventually(async () => expect((await sluice.http('/readyz')).status).toBe(200), 90_000);

    provider = await SignInProvider.start();
    await sluice.owner.run(addSource, { slug: 'tracker', url: provider.url });
    await signInAt(sluice.owner, provider, 'mine', { slug: 'tracker' });
    agent = await sluice.owner.agent('worker', { role: 'operator' });
    const replicas = ['auth', 'connectors'].map(start);
    await eventually(() => expect(replicas.map(({ stdout }) => stdout)).not.toContain(''), 60_000);
    await eventually(async () => {
      await fiftyCalls();
      expect(provider.counts.sessions).toBe(2);
    }, 60_000);

    watcher = await joinNats({ servers: env.NATS_URL });
    onCleanUp(() => watcher.close());
    watcher.subscribe('sluice.>', { callback: (_error, { subject }) => subjects.push(subject) });
    await watcher.flush();
  }, 240_000);
  afterAll(cleanUp);

  const sent = async (pattern) => {
    await watcher.flush();
    return subjects.filter((subject) => pattern.test(subject));
  };

  test('a warm call asks nothing of auth or the vault', async () => {
    await fiftyCalls();
    expect(await sent(/\.relay\./)).toHaveLength(50);
    expect(await sent(/^sluice\.(auth|vault)\.(?!get_revision|ping|note_uses)/)).toEqual([]);
  });

  test('both replicas meet the expired token, and it is refreshed once', async () => {
    provider.expireTokens();
    provider.onRefresh = () =>
      eventually(async () => expect((await sent(/get_access_token/)).length).toBeGreaterThan(1));
    expect(await fiftyCalls()).toEqual(Array(50).fill('mine'));
    expect(provider.counts.refreshes).toBe(1);
  });
});
