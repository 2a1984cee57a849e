import { beforeAll, expect, test } from '@jest/globals';
import { addSource, signInToSource } from '@sluice/contracts';
import {
  askingTools,
  hold,
  inOneProcess,
  invite,
  localSource,
  PASSWORD,
  runSql,
  setUpAs,
  SignInProvider,
} from './harness/index.ts';
import { REDIRECT_URI } from './harness/oauth-client.ts';

const from = (address) => ({ 'x-forwarded-for': address });

inOneProcess(
  (sluice) => {
    let admin, member;
    const signIn = (name, password, address) =>
      sluice.http('/api/v1/session', { body: { name, password }, headers: from(address) });
    // Each real guess costs a third of a second of hashing.
    const skipTo = (used, id) =>
      runSql(sluice, 'auth', `UPDATE auth_attempts SET used = ${used} WHERE id LIKE '${id}'`);

    beforeAll(async () => {
      admin = await setUpAs(sluice, 'lead');
      member = await invite(admin, 'member');
    });

    test('an account gets 10 wrong passwords, and another signs in from the same address', async () => {
      await signIn('member', 'wrong', '192.0.2.1');
      await skipTo(9, 'account %');
      expect((await signIn('member', 'wrong', '192.0.2.1')).json.code).toBe('sign_in_failed');
      expect((await signIn('member', PASSWORD, '192.0.2.2')).json.detail).toContain(
        '10 (SLUICE_FAILED_SIGN_INS_PER_ACCOUNT)',
      );
      expect((await signIn('lead', PASSWORD, '192.0.2.1')).status).toBe(200);
    });

    test('an address gets 50 wrong passwords, and the same account signs in from another', async () => {
      await signIn('nobody', 'wrong', '192.0.2.3');
      await skipTo(49, 'address 192.0.2.3');
      expect((await signIn('nobody', 'wrong', '192.0.2.3')).json.code).toBe('sign_in_failed');
      expect((await signIn('lead', PASSWORD, '192.0.2.3')).json.detail).toContain(
        '50 (SLUICE_FAILED_SIGN_INS_PER_ADDRESS)',
      );
      expect((await signIn('lead', PASSWORD, '192.0.2.4')).status).toBe(200);
    });

    test.each([
      ['registrations', '/register', { redirect_uris: [REDIRECT_URI] }, 201],
      ['authorization requests', '/authorize', undefined, 400],
      ['single sign-on steps', '/api/v1/sso/start', {}, 409],
    ])(
      'an address gets 200 %s and is told how long to wait, while another goes on',
      async (_what, path, body, usual) => {
        const send = (address) => sluice.http(path, { body, headers: from(address) });
        for (let count = 0; count < 200; count++) expect((await send('198.51.100.1')).status).toBe(usual);
        const endsAt = new Date(Date.now() + 300_000).toISOString();
        await runSql(
          sluice,
          'auth',
          `UPDATE auth_attempts SET "endsAt" = '${endsAt}' WHERE id LIKE '% 198.51.100.1'`,
        );

        const { status, text, headers } = await send('198.51.100.1');
        expect([status, text]).toEqual([
          429,
          expect.stringContaining('200 (SLUICE_OAUTH_REQUESTS_PER_ADDRESS)'),
        ]);
        expect(Number(headers['retry-after'])).toBeLessThanOrEqual(300);
        expect((await send('198.51.100.2')).status).toBe(usual);
      },
      120_000,
    );

    test('a person gets 50 unfinished sign-ins to sources and can begin any of them again, while another goes on', async () => {
      await admin.run(addSource, { slug: 'accounts', url: (await SignInProvider.start()).url });
      const begin = (person, profile) => person.run(signInToSource, { slug: 'accounts', profile });
      for (let count = 0; count < 50; count++) await begin(admin, `profile ${count}`);
      await expect(begin(admin, 'one more')).rejects.toThrow('50 (SLUICE_MAX_OPEN_SIGN_INS)');
      expect((await begin(admin, 'profile 0')).link).toContain('/sign-in/accounts/');
      expect((await begin(member, 'one more')).link).toContain('/sign-in/accounts/');
    }, 120_000);

    test("an agent gets 100 held calls, and another agent's call is still held", async () => {
      await admin.add('mail', localSource({ tools: askingTools('send') }));
      const [busy, calm] = [await admin.agent('busy'), await admin.agent('calm')];
      for (let n = 0; n < 100; n++) await hold(busy, 'mail__send', { n });
      await expect(busy.call('mail__send')).rejects.toThrow('100 (SLUICE_MAX_OPEN_APPROVALS)');
      expect(await hold(calm, 'mail__send')).toMatch(/^approval_/);
    }, 120_000);
  },
  { SLUICE_TRUSTED_PROXIES: '127.0.0.1' },
);
