import { beforeAll, expect, test } from '@jest/globals';
import { connect as joinNats } from '@nats-io/transport-node';
import { addSource, signOutOfSource } from '@sluice/contracts';
import { eventually, onCleanUp } from '@sluice/testing';
import { asTeam, codeOf, signInAt, SignInProvider } from './harness/index.ts';

asTeam((sluice) => {
  const subjects = [];
  let provider, agent, watcher;

  // An API has no session, so its calls go to both connectors.
  const whoami = () => agent.call('crm__request', { method: 'GET', path: 'me' });
  const fiftyTimes = (call) => Promise.all(Array.from({ length: 50 }, call));
  const account = async () => JSON.parse((await whoami()).content[0].text).account;
  const sent = async (pattern) => {
    await watcher.flush();
    return subjects.filter((subject) => pattern.test(subject));
  };

  beforeAll(async () => {
    provider = await SignInProvider.start();
    const config = provider.apiConfig();
    await sluice.owner.run(addSource, { slug: 'crm', config });
    await signInAt(sluice.owner, provider, 'mine', { slug: 'crm' });
    agent = await sluice.owner.agent('worker', { role: 'operator' });
    // The broker picks a replica by chance, once for all the calls that travel together.
    for (let call = 0; call < 40; call++) await whoami();

    watcher = await joinNats({ servers: sluice.team.nats.url });
    onCleanUp(() => watcher.close());
    watcher.subscribe('sluice.>', { callback: (_error, { subject }) => subjects.push(subject) });
    await watcher.flush();
  });

  test('a warm call asks nothing of auth or the vault, nor of another gateway', async () => {
    for (let call = 0; call < 20; call++) await whoami();
    const onTimers = /\.(get_revision|ping|note_uses|gateway_report)\./;
    expect((await sent(/./)).filter((subject) => !onTimers.test(subject))).toEqual(
      Array(20).fill(['sluice.connectors.relay.gateway', 'sluice.registry.append_audit.gateway']).flat(),
    );
  });

  test('both replicas meet the expired token, and it is refreshed once', async () => {
    provider.expireTokens();
    const later = [];
    // The refresh is held, and calls keep coming, until the other replica waits for it too.
    provider.onRefresh = () =>
      eventually(async () => {
        later.push(account());
        expect((await sent(/get_access_token/)).length).toBeGreaterThan(1);
      });
    const accounts = [...(await fiftyTimes(account)), ...(await Promise.all(later))];
    expect(new Set(accounts)).toEqual(new Set(['mine']));
    expect(provider.counts.refreshes).toBe(1);
  });

  test('after a sign-out no replica uses the account', async () => {
    await sluice.owner.run(signOutOfSource, { slug: 'crm' });
    await eventually(async () =>
      expect(new Set(await fiftyTimes(() => codeOf(whoami())))).toEqual(new Set(['needs_auth'])),
    );
  });
});
