import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  listInvitations,
  listSignInApps,
  listSignIns,
  lookUpLink,
  showMember,
  showSso,
  showWebhook,
  whoami,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, inChromium, letBrowserVisit } from '../harness/browser.ts';
import {
  invite,
  localSource,
  PASSWORD,
  setUpAs,
  signInAs,
  signInAt,
  SignInProvider,
  tokenOf,
  visitor,
  WEBHOOK_PATH,
  webhookReceiver,
} from '../harness/index.ts';
import { press, typeInto } from '../harness/keyboard.ts';
import { ssoProvider } from '../harness/sso-provider.ts';
import { confirm, rowOf } from './controls.ts';
import { expectEachState } from './list-states.ts';
import { OWNER, signIn } from './sign-in.ts';

inChromium((sluice, open) => {
  let admin;
  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
    await invite(admin, 'support-desk');
    await sluice.owner.add('tracker', localSource());
  });

  const openSettings = async (part, person) => signIn(await open(`/w/default/settings/${part}`), person);
  const shownLink = (page) => page.getByRole('dialog').getByRole('code').innerText();
  const lookUp = (link) => visitor(sluice).run(lookUpLink, { token: tokenOf(link) });

  test('each part says when it is loading, has failed or is empty', async () => {
    const page = await openSettings('workspaces');
    for (const [part, api, loaded] of [
      ['people', '/members', 'first-admin (you)'],
      ['people', '/invitations', 'No invitation is open'],
      ['profiles', '/profiles', '0 sign-ins'],
      ['profiles', '/sign-ins', 'A source that needs a sign-in'],
      ['sign-in-apps', '/sign-in-apps', 'No sign-in app'],
      ['sso', '/sso', 'Single sign-on is off'],
      ['webhook', '/webhook', 'No webhook'],
    ]) {
      await expectEachState(page, `/w/default/settings/${part}`, api, loaded);
    }
    await expectAccessible(page, 'settings-webhook-empty');
  });

  test('an invitation carries its grants, shows its link once, and can be withdrawn', async () => {
    const page = await openSettings('people');
    await press(button(page, 'Invite'));
    await press(page.getByLabel('The usual grants'), 'Space');
    await typeInto(page.getByLabel('Source', { exact: true }), 'tracker');
    await typeInto(page.getByLabel('Role'), 'reader');
    await expectAccessible(page, 'settings-invite');
    await confirm(page, 'Make the link');
    const link = await shownLink(page);
    await expectAccessible(page, 'settings-invite-link');
    expect(await lookUp(link)).toMatchObject({ invitation: { role: 'member' } });
    expect(await sluice.owner.all(listInvitations)).toMatchObject([
      { grants: [{ source: 'tracker', role: 'reader' }] },
    ]);
    await confirm(page, 'Done');
    await rowOf(page, 'reader on tracker').waitFor();
    expect(await page.content()).not.toContain(tokenOf(link));
    await expectAccessible(page, 'settings-people');

    await press(button(page, /^Withdraw/));
    await confirm(page, 'Withdraw');
    await page.getByText('No invitation is open').waitFor();
    await expect(lookUp(link)).rejects.toMatchObject({ code: 'link_not_found' });
  });

  test("an admin changes a person's grants and role, resets their password and removes them", async () => {
    const agent = await (await invite(admin, 'contractor')).agent('theirs');
    const member = () => sluice.owner.run(showMember, { person: 'contractor' });
    const page = await openSettings('people');
    await press(page.getByRole('link', { name: /contractor/ }));
    await button(page, 'Edit grants').waitFor();
    await expectAccessible(page, 'settings-person');
    expect(await agent.slugs()).toContain('tracker');
    await press(button(page, 'Edit grants'));
    await confirm(page, 'Remove this grant');
    await confirm(page, 'Save');
    await page.getByText('None, so no source can be reached').waitFor();
    await eventually(async () => expect(await agent.slugs()).toEqual([]));

    await press(button(page, 'Make an admin'));
    await confirm(page, 'Make an admin');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await member()).toMatchObject({ role: 'admin', grants: [{ source: null, role: 'operator' }] });

    await press(button(page, 'Reset password'));
    await confirm(page, 'Make the link');
    expect(await lookUp(await shownLink(page))).toMatchObject({ purpose: 'reset', person: 'contractor' });
    await confirm(page, 'Done');

    await press(button(page, 'Remove person'));
    await confirm(page, 'Remove person');
    await heading(page, 'Settings').waitFor();
    await expect(member()).rejects.toMatchObject({ code: 'person_not_found' });
  });

  test('the last admin is told why they cannot step down', async () => {
    const page = await openSettings(`people/${OWNER.name}`);
    await press(button(page, 'Make a member'));
    await confirm(page, 'Make a member');
    await page.getByRole('alert').getByText('is the last admin').waitFor();
  });

  test('an admin makes a workspace, goes to it and adds someone by name', async () => {
    const page = await openSettings('workspaces');
    await press(button(page, 'New workspace'));
    await typeInto(page.getByLabel('Name'), 'Research');
    await page.keyboard.press('Enter');
    await page.getByText('Use only lower-case letters').waitFor();
    await page.getByLabel('Name').fill('research');
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await expectAccessible(page, 'settings-workspaces');
    await press(page.getByRole('link', { name: /research/ }));
    await button(page, /research · admin/).waitFor();

    await press(page.getByRole('link', { name: 'Settings' }));
    await press(button(page, 'Add by name'));
    await typeInto(page.getByRole('dialog').getByLabel('Name'), 'support-desk');
    await typeInto(page.getByLabel('Joins as'), 'admin');
    await confirm(page, 'Add');
    await rowOf(page, 'support-desk').waitFor();
    expect(await sluice.owner.in('research').run(showMember, { person: 'support-desk' })).toMatchObject({
      role: 'admin',
    });

    const theirs = await signIn(await open('/w/research/settings/sso'), {
      name: 'support-desk',
      password: PASSWORD,
    });
    await heading(theirs, 'This page is for admins of default').waitFor();
  });

  test('profiles show what uses them, the default changes, and a sign-in ends', async () => {
    const provider = await SignInProvider.start();
    await sluice.owner.run(addSource, { slug: 'calendar', url: provider.url });
    await signInAt(sluice.owner, provider, 'office', { slug: 'calendar', profile: 'Work' });
    await sluice.owner.agent('office', { profile: 'work' });
    const follower = await sluice.owner.agent('follower');
    const page = await openSettings('profiles');
    await rowOf(page, /^Work/).getByText('1 sign-in · used by 1 of').waitFor();
    await expectAccessible(page, 'settings-profiles');

    await press(button(page, 'Change the default'));
    await typeInto(page.getByLabel('Name'), 'Work');
    await confirm(page, 'Save');
    await rowOf(page, 'used by 2 of').getByText('Default').waitFor();
    await eventually(async () => expect((await follower.run(whoami, {})).profile).toBe('Work'));

    await press(button(page, 'Sign out of calendar for Work'));
    await confirm(page, 'Sign out');
    await page.getByText('A source that needs a sign-in').waitFor();
    expect(await sluice.owner.all(listSignIns)).toEqual([]);
  });

  test("a sign-in app comes from Google's file or by hand, and its secret is not shown again", async () => {
    const page = await openSettings('sign-in-apps');
    const choose = async (content) => {
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        press(button(page, /JSON file/)),
      ]);
      await chooser.setFiles({
        name: 'client.json',
        mimeType: 'application/json',
        buffer: Buffer.from(`\uFEFF${JSON.stringify(content)}`),
      });
    };
    await press(button(page, 'Add an app'));
    await choose({ type: 'service_account' });
    await page.getByText("This is a service account's key").waitFor();
    await choose({ installed: { client_id: '1234.apps.example.com', client_secret: 'planted-app-secret' } });
    await page.getByRole('checkbox', { checked: true }).waitFor();
    await expectAccessible(page, 'settings-sign-in-app');
    await confirm(page, 'Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await press(button(page, 'Add an app'));
    await typeInto(page.getByLabel('Service'), 'Another');
    await typeInto(page.getByLabel('Issuer'), 'https://login.example.com');
    await typeInto(page.getByLabel('Client ID'), 'sluice');
    await confirm(page, 'Save');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    const apps = await sluice.owner.all(listSignInApps);
    expect(apps).toMatchObject([
      { issuer: 'https://accounts.google.com', clientId: '1234.apps.example.com', redirectUri: null },
      {
        issuer: 'https://login.example.com',
        clientId: 'sluice',
        redirectUri: await page.getByRole('code').innerText(),
      },
    ]);
    expect(await page.content()).not.toContain('planted-app-secret');
    await expectAccessible(page, 'settings-sign-in-apps');

    await press(button(page, /^Remove the app for .*google/));
    await confirm(page, 'Remove');
    await rowOf(page, 'google').waitFor({ state: 'detached' });
    expect(await sluice.owner.all(listSignInApps)).toEqual([apps[1]]);
  });

  test('single sign-on is set up and turned off, and someone who used it has no password to change', async () => {
    const { settings } = await ssoProvider(sluice);
    letBrowserVisit(settings.issuer);
    const page = await openSettings('sso');
    await press(button(page, 'Set up'));
    await typeInto(page.getByLabel('Issuer'), settings.issuer);
    await typeInto(page.getByLabel('Client ID'), settings.clientId);
    await typeInto(page.getByLabel('Client secret'), settings.clientSecret);
    await typeInto(page.getByLabel('E-mail domains'), 'Example.com, example.org');
    await expectAccessible(page, 'settings-sso-form');
    await confirm(page, 'Check and save');
    await page.getByText('Verified addresses at example.com, example.org').waitFor();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await expectAccessible(page, 'settings-sso');

    const theirs = await open('/w/default/settings/password', { ignoreHTTPSErrors: true });
    await button(theirs, 'Use single sign-on').waitFor();
    await expectAccessible(theirs, 'sign-in');
    await button(theirs, 'Use single sign-on').click();
    await theirs.getByText('You have no password').waitFor();

    await press(button(page, 'Turn off'));
    await confirm(page, 'Turn off');
    await page.getByText('Single sign-on is off').waitFor();
    expect((await sluice.owner.run(showSso, {})).provider).toBeNull();
  });

  test('the webhook is set, tested and removed, and a failed test says why', async () => {
    let status = 404;
    const receiver = await webhookReceiver((response) => response.writeHead(status).end());
    const page = await openSettings('webhook');
    await press(button(page, 'Set a webhook'));
    await typeInto(page.getByLabel('Address'), receiver.url);
    await page.keyboard.press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await press(button(page, 'Send a test'));
    await page.getByRole('alert').getByText('404').waitFor();
    status = 200;
    await press(button(page, 'Send a test'));
    await page.getByText('Delivered').waitFor();
    expect(receiver.received.at(-1).path).toBe(WEBHOOK_PATH);
    expect(await page.content()).not.toContain(WEBHOOK_PATH);
    await expectAccessible(page, 'settings-webhook');

    await press(button(page, 'Remove'));
    await confirm(page, 'Remove');
    await page.getByText('No webhook').waitFor();
    expect(await sluice.owner.run(showWebhook, {})).toEqual({ set: false });
  });

  test('a person changes their own password, and stays signed in', async () => {
    const page = await openSettings('password', { name: 'support-desk', password: PASSWORD });
    await typeInto(page.getByLabel('Current password'), 'not the password');
    await typeInto(page.getByLabel('New password'), 'a brand new password');
    await page.keyboard.press('Enter');
    await page.getByRole('alert').getByText('The current password is wrong').waitFor();
    await expectAccessible(page, 'settings-password');
    await typeInto(page.getByLabel('Current password'), PASSWORD);
    await page.keyboard.press('Enter');
    await page.getByText('Password changed').waitFor();
    await signInAs(sluice, 'support-desk', 'command', 'a brand new password');
    await page.reload();
    await page.getByLabel('Current password').waitFor();
  });
});
