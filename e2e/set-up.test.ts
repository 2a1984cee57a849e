import { expect, test } from '@jest/globals';
import {
  acceptInvitation,
  changePassword,
  createInvitation,
  createPasswordReset,
  createSession,
  endSession,
  lookUpLink,
  OPERATIONS,
  resetPassword,
  setUpOwner,
  whoami,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  Actor,
  backdate,
  inBothModes,
  PASSWORD,
  printedSetupLink,
  readStored,
  signInAs,
  tokenOf,
  visitor,
} from './harness/index.ts';

inBothModes((sluice) => {
  const guest = visitor(sluice);
  const setUp = (token, password = PASSWORD) =>
    guest.run(setUpOwner, { token, name: 'Lead', password, session: 'command' });
  const deadLink = { code: 'link_not_found' };
  let token;

  test('the first start prints a set-up link, and stores only its hash', async () => {
    const link = await printedSetupLink(sluice);
    token = tokenOf(link);
    expect(link).toBe(`${sluice.url}/setup#${token}`);
    expect(await guest.run(lookUpLink, { token })).toMatchObject({ purpose: 'setup', person: 'owner' });
    expect(Object.entries(await readStored(sluice)).join()).not.toContain(token);
  });

  test("until then the home's token is enough, but cannot give itself a password", async () => {
    await sluice.owner.run(createInvitation, {});
    await expect(sluice.owner.run(createPasswordReset, { person: 'owner' })).rejects.toMatchObject({
      code: 'forbidden',
    });
    await expect(
      sluice.owner.run(changePassword, { currentPassword: 'x', password: PASSWORD }),
    ).rejects.toMatchObject({ code: 'sign_in_failed' });
    await expect(signInAs(sluice, 'owner')).rejects.toMatchObject({ code: 'sign_in_failed' });
  });

  test('the next start replaces the link, and a link expires', async () => {
    await sluice.stop();
    await sluice.start();
    const second = tokenOf(await printedSetupLink(sluice));
    await expect(setUp(token)).rejects.toMatchObject(deadLink);
    await guest.run(lookUpLink, { token: second });
    await backdate(sluice, 'auth_links', 'expiresAt');
    await expect(setUp(second)).rejects.toMatchObject(deadLink);
  });

  test('the host gets a new link without a restart, and it serves no other purpose', async () => {
    const { link } = JSON.parse(await sluice.succeed('person reset --from-host --json'));
    token = tokenOf(link);
    expect(link).toBe(`${sluice.url}/setup#${token}`);
    await expect(guest.run(resetPassword, { token, password: PASSWORD })).rejects.toMatchObject(deadLink);
    await expect(
      guest.run(acceptInvitation, { token, name: 'other', password: PASSWORD }),
    ).rejects.toMatchObject(deadLink);
  });

  test('a short password is refused, and leaves the link usable once', async () => {
    await expect(setUp(token, 'short')).rejects.toThrow('password: Use at least 12 characters');
    const tries = await Promise.allSettled([setUp(token), setUp(token), setUp(token)]);
    expect(tries.map((each) => String(each.reason?.code ?? 'ok')).sort()).toEqual([
      'link_not_found',
      'link_not_found',
      'ok',
    ]);
    const signedIn = new Actor(sluice, tries.find((each) => each.value).value.token);
    expect(await signedIn.run(whoami, {})).toMatchObject({
      person: 'Lead',
      role: 'admin',
      workspaces: [{ slug: 'default', role: 'admin' }],
    });
  });

  test('with a password set, no stored token passes an operation that needs a sign-in', async () => {
    const guarded = OPERATIONS.filter(({ needsSignIn }) => needsSignIn);
    expect(guarded.map(({ name }) => name)).toEqual(
      expect.arrayContaining([
        'approve_call',
        'create_invitation',
        'add_member',
        'change_member',
        'remove_member',
        'create_password_reset',
      ]),
    );
    const stored = await signInAs(sluice, 'Lead', 'stored');
    for (const holder of [sluice.owner, stored]) {
      for (const operation of guarded) {
        const refusal = { code: 'sign_in_required', extra: { person: 'Lead' } };
        await expect(holder.run(operation, {})).rejects.toMatchObject(refusal);
        await expect(holder.call(operation.name)).rejects.toMatchObject(refusal);
      }
      await expect(holder.call(createSession.name, { name: 'Lead' })).rejects.toMatchObject({
        code: 'forbidden',
      });
      expect(await holder.slugs()).toEqual(['library']);
    }
    await (await signInAs(sluice, 'Lead')).run(createInvitation, {});
  });

  test('the command line then asks for the password', async () => {
    const refused = await sluice.cli('invitation create');
    expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('--password-env') });
    const command = 'invitation create --password-env SECRET';
    expect((await sluice.cli(command, { SECRET: 'not the password' })).stderr).toContain('password is wrong');
    expect(await sluice.succeed(command, { SECRET: PASSWORD })).toContain(`${sluice.url}/invite#`);
  });

  test("the home's token is no session, and cannot be signed out", async () => {
    await expect(sluice.owner.run(endSession, {})).rejects.toMatchObject({ code: 'forbidden' });
    await sluice.owner.run(whoami, {});
  });

  test('a later start prints no link, and the host can still reset the password', async () => {
    const earlier = await signInAs(sluice, 'Lead', 'stored');
    const invitation = await (await signInAs(sluice, 'Lead')).run(createInvitation, { role: 'admin' });
    await sluice.stop();
    await sluice.start();
    await eventually(() => expect(sluice.server.stdout).toContain('Next, in another terminal'));
    expect(sluice.server.stdout).not.toContain('#');
    await earlier.run(whoami, {});

    const { link } = JSON.parse(await sluice.succeed('person reset lead --from-host --json'));
    expect(link).toContain('/reset#');
    await guest.run(resetPassword, { token: tokenOf(link), password: 'a wholly new password' });
    await expect(earlier.run(whoami, {})).rejects.toMatchObject({ code: 'unauthenticated' });
    await expect(guest.run(lookUpLink, { token: tokenOf(invitation.link) })).rejects.toMatchObject(deadLink);
    await signInAs(sluice, 'Lead', 'command', 'a wholly new password');
    expect((await sluice.cli('person reset nobody --from-host')).stderr).toContain(
      'Nobody is named "nobody"',
    );
  });
});
