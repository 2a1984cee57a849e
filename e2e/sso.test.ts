import { beforeAll, expect, test } from '@jest/globals';
import {
  addMember,
  clearSso,
  listMembers,
  removeMember,
  setSso,
  showSignInOptions,
  showSso,
  startSso,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { inBothModes, invite, PASSWORD, readStored, setUpAs, visitor } from './harness/index.ts';
import { ssoProvider } from './harness/sso-provider.ts';

inBothModes((sluice) => {
  let admin, provider;

  const begin = async (account) => {
    provider.account = { email_verified: true, ...account };
    const { url, verifier } = await visitor(sluice).run(startSso, {});
    return { query: await provider.answer(url), verifier };
  };
  const finish = (body) => sluice.http('/api/v1/sso/finish', { body });
  const signOn = async (account) => finish(await begin(account));
  const me = ({ headers, json }) =>
    sluice.http('/api/v1/me', {
      headers: { cookie: headers['set-cookie'][0].split(';')[0], 'sluice-session-key': json.sessionKey },
    });

  beforeAll(async () => {
    admin = await setUpAs(sluice, 'lead');
    provider = await ssoProvider(sluice);
  }, 120_000);

  test('a signed-in admin sets it up from the command line, and the secret stays in the vault', async () => {
    const { issuer, clientId, clientSecret } = provider.settings;
    await expect(visitor(sluice).run(startSso, {})).rejects.toMatchObject({ code: 'sso_not_set' });
    await expect(sluice.owner.run(setSso, provider.settings)).rejects.toMatchObject({
      code: 'sign_in_required',
    });
    await expect(
      admin.run(setSso, { ...provider.settings, issuer: `${issuer}/wrong` }),
    ).rejects.toMatchObject({ code: 'sso_unavailable' });
    expect(await visitor(sluice).run(showSignInOptions, {})).toEqual({ sso: false });

    const command = `sso set --issuer ${issuer} --client-id ${clientId} --domain Example.com --client-secret-env SECRET --password-env MINE`;
    expect(await sluice.succeed(command, { SECRET: clientSecret, MINE: PASSWORD })).toContain(
      `${sluice.url}/sso`,
    );
    expect(await visitor(sluice).run(showSignInOptions, {})).toEqual({ sso: true });
    const stored = Object.values(await readStored(sluice));
    const shown = JSON.stringify(await admin.run(showSso, {}));
    expect([...stored, shown, sluice.printed].some((text) => text.includes(clientSecret))).toBe(false);
  });

  test('a verified address of an allowed domain becomes a member, who stays the same when it changes', async () => {
    const first = await signOn({ sub: 'one', email: 'One@Example.com' });
    expect((await me(first)).json).toMatchObject({ person: 'one@example.com', role: 'member' });
    expect((await admin.audit()).at(-1)).toMatchObject({
      tool: 'finish_sso',
      person: 'one@example.com',
      outcome: 'ok',
    });
    expect((await signOn({ sub: 'one', email: 'renamed@example.com' })).json.person).toBe('one@example.com');
  });

  test.each([
    { email: 'two@example.com', email_verified: false },
    { email: 'two@example.com', email_verified: undefined },
    { email: 'two@example.org' },
    { email: 'two@sub.example.com' },
    { email: 'two@notexample.com' },
    { email: 'two@example.com@example.org' },
    { email: undefined },
  ])('%j is refused, and that is recorded', async (claims) => {
    expect((await signOn({ sub: 'two', ...claims })).json.code).toBe('sso_refused');
    expect((await admin.audit()).at(-1)).toMatchObject({ tool: 'finish_sso', outcome: 'refused' });
    expect(await admin.all(listMembers)).toHaveLength(2);
  });

  test('a foreign state, a wrong issuer and a replayed answer are refused', async () => {
    const account = { sub: 'one', email: 'one@example.com' };
    const [own, foreign] = [await begin(account), await begin(account)];
    const wrongIssuer = own.query.replace(/iss=[^&]+/, 'iss=https://elsewhere.example');
    for (const query of [foreign.query, wrongIssuer])
      expect((await finish({ ...own, query })).json.code).toBe('sso_refused');
    expect((await finish(own)).status).toBe(200);
    expect((await finish(own)).json.code).toBe('sso_refused');
  });

  test('it never leads into an account that merely has the same name', async () => {
    await invite(admin, 'three@example.com', { role: 'admin' });
    const { json } = await me(await signOn({ sub: 'three', email: 'three@example.com' }));
    expect(json).toMatchObject({ person: expect.stringMatching(/^three@example\.com \w+$/), role: 'member' });
  });

  test('a removed person stays out until an admin adds them again', async () => {
    const account = { sub: 'four', email: 'four@example.com' };
    const { person } = (await signOn(account)).json;
    await admin.run(removeMember, { person });
    expect((await signOn(account)).json).toMatchObject({ code: 'sso_refused' });
    await admin.run(addMember, { person });
    expect((await me(await signOn(account))).json).toMatchObject({ person, role: 'member' });
  });

  test('clearing it signs its people out', async () => {
    const session = await signOn({ sub: 'one', email: 'one@example.com' });
    expect((await me(session)).status).toBe(200);
    await admin.run(clearSso, {});
    await eventually(async () => expect((await me(session)).status).toBe(401));
    await expect(visitor(sluice).run(startSso, {})).rejects.toMatchObject({ code: 'sso_not_set' });
  });
});
