import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import { listSignIns, removeMember, removeSource, signOutOfSource, updateSource } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { inBothModes, invite, remoteSource, runSql, signInAt } from './harness/index.ts';
import { accountOf, signInSources, statusOf } from './harness/sign-in-sources.ts';

inBothModes((sluice) => {
  const { addSignedIn, secretsInTheClear } = signInSources(sluice);
  let agent;

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', { role: 'operator' });
  });

  test('fifty calls that meet an expired token make one refresh, and keep their session', async () => {
    const provider = await addSignedIn('busy');
    provider.expireTokens();
    const accounts = await Promise.all(Array.from({ length: 50 }, () => accountOf(agent, 'busy')));
    expect(accounts).toEqual(Array(50).fill('mine'));
    expect(provider.counts).toMatchObject({ refreshes: 1, sessions: 1 });
    await eventually(async () => expect(await statusOf(agent, 'busy')).toBe('connected'));
  });

  test('a token that is due is refreshed before the source refuses it', async () => {
    const provider = await addSignedIn('ahead', 2);
    provider.lifeSeconds = 3600;
    // The source would take the first token for long yet, so only its stated life can prompt the refresh.
    provider.grants[0].expiresAt = Infinity;
    await eventually(async () => {
      expect(await accountOf(agent, 'ahead')).toBe('mine');
      expect(provider.counts.refreshes).toBeGreaterThan(0);
    });
  });

  test('a source that keeps answering 401 gets one refresh and retry, and the agent a link', async () => {
    const provider = await addSignedIn('stubborn');
    provider.refusesEveryToken = true;
    await expect(accountOf(agent, 'stubborn')).rejects.toMatchObject({
      code: 'needs_auth',
      extra: { link: expect.stringContaining(`${sluice.url}/w/default/sign-in/stubborn/`) },
    });
    expect(provider.counts.refreshes).toBe(1);
    await eventually(async () => expect(await statusOf(agent, 'stubborn')).toBe('needs_auth'));
  });

  test('a sign-in that the provider has ended is not refreshed again, and a new login mends it', async () => {
    const provider = await addSignedIn('ended');
    provider.grants.length = 0;
    for (let tries = 0; tries < 2; tries++)
      await expect(accountOf(agent, 'ended')).rejects.toMatchObject({ code: 'needs_auth' });
    expect(provider.counts.refreshes).toBe(1);
    expect(await sluice.owner.all(listSignIns)).toContainEqual(
      expect.objectContaining({ source: 'ended', status: 'ended' }),
    );
    await signInAt(sluice.owner, provider, 'again', { slug: 'ended' });
    expect(await accountOf(agent, 'ended')).toBe('again');
  });

  test('a refusal that is not about the refresh token does not end the sign-in', async () => {
    const provider = await addSignedIn('walled');
    provider.expireTokens();
    provider.obstacle = [403, { error: 'Forbidden' }];
    await expect(accountOf(agent, 'walled')).rejects.toMatchObject({ code: 'needs_auth' });
    provider.obstacle = undefined;
    expect(await accountOf(agent, 'walled')).toBe('mine');
  });

  if (sluice.mode === 'team') {
    test('a rotated token is saved once a vault that hung is back', async () => {
      const provider = await addSignedIn('patient');
      const [vault] = sluice.team.of('vault');
      const renewedAt = async () =>
        (await runSql(sluice, 'auth', 'SELECT max("leaseRenewedAt") AS last FROM auth_sign_ins'))[0].last;
      provider.expireTokens();
      const hung = new Promise(
        (resolve) => (provider.onRefresh = async () => resolve(process.kill(vault.pid, 'SIGSTOP'))),
      );
      const first = accountOf(agent, 'patient').catch(() => {});
      await hung;
      provider.onRefresh = undefined;
      try {
        const claimed = await renewedAt();
        await eventually(async () => expect((await renewedAt()) > claimed).toBe(true), 60_000);
      } finally {
        await vault.stop('SIGKILL');
        await vault.start();
      }
      await first;
      await eventually(async () => expect(await accountOf(agent, 'patient')).toBe('mine'), 60_000);
      expect(provider.counts.refreshes).toBe(1);
    });
  }

  test('logout deletes the sign-in and revokes it, and the source stays', async () => {
    const provider = await addSignedIn('leaving');
    expect(JSON.parse(await sluice.succeed('mcp logout leaving --json'))).toMatchObject({ revoked: true });
    expect(provider.signedIn).toEqual([]);
    await expect(accountOf(agent, 'leaving')).rejects.toMatchObject({ code: 'needs_auth' });
    expect([await statusOf(agent, 'leaving'), await agent.toolNames('leaving')]).toEqual(['needs_auth', []]);
  });

  test('logout wins over a refresh that is under way', async () => {
    const provider = await addSignedIn('racing');
    provider.expireTokens();
    provider.onRefresh = () => sluice.owner.run(signOutOfSource, { slug: 'racing' });
    await expect(accountOf(agent, 'racing')).rejects.toMatchObject({ code: 'needs_auth' });
    await eventually(() => expect(provider.signedIn).toEqual([]));
    expect((await sluice.owner.all(listSignIns)).map(({ source }) => source)).not.toContain('racing');
  });

  test('a token does not follow an edited address, and is revoked with its source or its person', async () => {
    const provider = await addSignedIn('moving');
    const guest = await invite(sluice.owner, 'guest');
    await signInAt(guest, provider, 'guest', { slug: 'moving' });
    const elsewhere = await remoteSource({ tls: true, status: 401 });
    await sluice.owner.run(updateSource, { slug: 'moving', config: { type: 'mcp', mcp: elsewhere.mcp } });
    await expect(accountOf(agent, 'moving')).rejects.toMatchObject({ code: 'needs_auth' });
    expect(readFileSync(elsewhere.file, 'utf8')).not.toContain('authorization');

    await sluice.owner.run(removeMember, { person: 'guest' });
    await eventually(() => expect(provider.signedIn).toEqual(['mine']));
    await sluice.owner.run(removeSource, { slug: 'moving' });
    await eventually(() => expect(provider.signedIn).toEqual([]));
  });

  test('no token, whether renewed, refused or revoked, is printed or stored in the clear', async () => {
    expect(await secretsInTheClear()).toEqual([]);
  });
});
