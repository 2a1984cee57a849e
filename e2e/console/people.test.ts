import { expect, test } from '@jest/globals';
import {
  createInvitation,
  createPasswordReset,
  createWorkspace,
  listMembers,
  removeMember,
} from '@sluice/contracts';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, enter, heading, inChromium } from '../harness/browser.ts';
import { invite, PASSWORD, printedSetupLink, signInAs } from '../harness/people.ts';
import { expectEachState } from './list-states.ts';
import { OWNER, signIn } from './sign-in.ts';

const MEMBER = { name: 'invited-member', password: 'another long password' };

inChromium((sluice, open) => {
  test('the set-up link signs the owner in, once', async () => {
    const link = await printedSetupLink(sluice);
    const page = await open(link);
    await enter(page, { ...OWNER, password: 'short' });
    await page.getByText('Use at least 12 characters').waitFor();
    await expectAccessible(page, 'setup');
    await page.getByLabel('Password').fill(OWNER.password);
    await button(page, 'Finish set-up').click();
    await page.getByRole('heading', { name: 'Connected Tools' }).waitFor();
    expect(page.url()).toBe(`${sluice.url}/w/default/sources`);

    await page.reload();
    await button(page, /first-admin/).waitFor();
    await page.goto(link);
    await heading(page, 'This link does not work').waitFor();
    await expectAccessible(page, 'link-dead');
  });

  test('signing in returns to the link that was opened, and signing out ends it', async () => {
    const page = await open('/w/default/review');
    await enter(page, { ...OWNER, password: 'not the password' });
    expect(await page.getByRole('alert').innerText()).toMatch(/wrong/);
    await page.getByLabel('Password').fill(OWNER.password);
    await button(page, 'Sign in').click();
    await page.getByText('Nothing to review').waitFor();

    await button(page, /first-admin/).click();
    await page.getByRole('menuitem', { name: 'Sign out' }).click();
    await heading(page, 'Sign in').waitFor();
    await page.goto('/w/default/review');
    await heading(page, 'Sign in').waitFor();
  });

  test('signing in never leads to another site', async () => {
    const page = await signIn(await open('/sign-in?next=//localhost/w/default'));
    await page.waitForURL(`${sluice.url}/w/default/sources`);
  });

  test('an invited member joins, and sees no admin control', async () => {
    const owner = await signInAs(sluice, OWNER.name);
    const page = await open((await owner.run(createInvitation, {})).link);
    await page.getByText('first-admin invites you to the workspace default as a member').waitFor();
    await expectAccessible(page, 'invitation');
    await signIn(page, MEMBER);
    expect(await owner.all(listMembers)).toContainEqual(
      expect.objectContaining({ name: MEMBER.name, role: 'member' }),
    );
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'Connected Tools',
      'Approvals',
      'Agents',
      'Libraries',
      'Settings',
    ]);

    await page.goto('/w/default/review/anything');
    await heading(page, 'An admin reviews this').waitFor();
    expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
  });

  test('a reset link sets a new password, and an open page of the old session leads to the sign-in', async () => {
    const before = await signIn(await open('/'), MEMBER);
    const { link } = await (
      await signInAs(sluice, OWNER.name)
    ).run(createPasswordReset, { person: MEMBER.name });
    const page = await open(link);
    await page.getByLabel('New password').fill('a brand new password');
    await button(page, 'Set password').click();
    await heading(page, 'Connected Tools').waitFor();

    await heading(before, 'Sign in').waitFor();
    await signIn(before, { ...MEMBER, password: 'a brand new password' });
    await (await signInAs(sluice, OWNER.name)).run(removeMember, { person: MEMBER.name });
    await heading(before, 'Sign in').waitFor();
  });

  test('a person switches between their workspaces', async () => {
    await (await signInAs(sluice, OWNER.name)).run(createWorkspace, { slug: 'research' });
    const page = await signIn(await open('/'));
    await button(page, /first-admin/).click();
    await page.getByRole('menuitem', { name: 'research' }).waitFor();
    await expectAccessible(page, 'account-menu');
    await page.getByRole('menuitem', { name: 'research' }).click();
    await page.waitForURL('/w/research/sources');
    await button(page, /research · admin/).waitFor();
  });

  test('a member of another workspace alone starts there, and cannot open this one', async () => {
    await invite((await signInAs(sluice, OWNER.name)).in('research'), 'researcher');
    const page = await signIn(await open('/'), { name: 'researcher', password: PASSWORD });
    await page.waitForURL('/w/research/sources');
    await page.goto('/w/default/approvals');
    await heading(page, 'No such workspace').waitFor();
  });

  test('approvals and reviews say when they are loading, have failed or are empty', async () => {
    const page = await signIn(await open('/'));
    await expectEachState(page, '/w/default/approvals', '/approvals', 'No call is waiting');
    await expectEachState(page, '/w/default/approvals', '/standing-approvals', 'None.');
    await expectEachState(page, '/w/default/review', '/reviews', 'Nothing to review');
  });

  test('while Sluice does not answer a page says so, and then recovers by itself', async () => {
    const page = await signIn(await open('/w/default/review'));
    await page.getByText('Nothing to review').waitFor();
    await page.context().setOffline(true);
    await page.getByText('Sluice does not answer').waitFor();
    await expectAccessible(page, 'offline');
    await page.context().setOffline(false);
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await page.getByText('Nothing to review').waitFor();
  });
});
