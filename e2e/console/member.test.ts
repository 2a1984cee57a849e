import { beforeAll, expect, test } from '@jest/globals';
import { OPERATIONS, SESSION_KEY_HEADER } from '@sluice/contracts';
import { button, heading, inChromium } from '../harness/browser.ts';
import {
  Actor,
  askingTools,
  hold,
  inBothModes,
  invite,
  localSource,
  PASSWORD,
  setUpAs,
} from '../harness/index.ts';
import { press, typeInto } from '../harness/keyboard.ts';
import { OWNER, signIn } from './sign-in.ts';

const MEMBER = { name: 'support-desk', password: PASSWORD };

inChromium((sluice, open) => {
  let source, admin;
  beforeAll(async () => {
    source = localSource({ tools: askingTools('create_issue') });
    admin = await setUpAs(sluice, OWNER.name);
    await admin.add('tracker', source);
    await admin.agent('of-the-admin');
    await invite(admin, MEMBER.name);
  });

  test("by keyboard alone, a member signs in, makes a key and allows their agent's call", async () => {
    const page = await signIn(await open('/'), MEMBER);
    const link = (name) => page.getByRole('link', { name });
    await press(page.getByRole('navigation').getByRole('link', { name: 'Agents' }));
    await page.getByText('No agent yet').waitFor();
    await press(link('New agent'));
    await typeInto(page.getByLabel('Name'), 'triage');
    await press(button(page, 'Make the agent and its key'));
    const agent = new Actor(sluice, await page.getByText(/^sluice_key_/).innerText());
    await page.getByText('Waiting for its first request').waitFor();

    await hold(agent, 'tracker__create_issue', { title: 'Login fails' });
    await page.getByText('It works').waitFor();
    await press(link('Approvals 1'));
    await press(link(/tracker__create_issue/));
    await page.getByText('triage (support-desk)').waitFor();
    expect(source.calls()).toEqual([]);
    await press(button(page, 'Allow once'));
    await page.getByText('Allowed once').waitFor();
    await agent.call('tracker__create_issue', { title: 'Login fails' });
    expect(source.calls()).toEqual(['create_issue']);
  });

  test("a member sees no admin control, and their browser's session is refused every admin operation", async () => {
    const page = await open('/w/default/settings');
    const listing = page.waitForRequest(/\/approvals/);
    await signIn(page, MEMBER);
    const main = page.getByRole('main');
    await heading(page, 'Your workspaces').waitFor();
    expect(
      await page.getByRole('group', { name: 'Parts of Settings' }).getByRole('link').allInnerTexts(),
    ).toEqual(['Workspaces', 'Profiles', 'Password']);
    expect(await main.getByRole('button').allInnerTexts()).toEqual([]);
    await main.getByRole('link', { name: 'Profiles' }).click();
    await main.getByText('Default', { exact: true }).waitFor();
    expect(await main.getByRole('button').allInnerTexts()).toEqual([]);

    for (const part of ['people', `people/${OWNER.name}`, 'sign-in-apps', 'sso', 'webhook']) {
      await page.goto(`/w/default/settings/${part}`);
      await heading(page, 'This page is for admins').waitFor();
    }
    await page.goto('/w/default/agents/named/of-the-admin');
    await page.getByText('No such agent').waitFor();

    const headers = {
      [SESSION_KEY_HEADER]: await (await listing).headerValue(SESSION_KEY_HEADER),
      origin: sluice.url,
    };
    const codeOf = async ({ method, path, hasBody }) => {
      const url = path.replace(':workspace', 'default').replace(/:\w+/g, 'tracker');
      const reply = await page.request.fetch(url, { method, headers, data: hasBody ? {} : undefined });
      return reply.ok() ? 'ok' : (await reply.json()).code;
    };
    expect(await codeOf(OPERATIONS.find(({ name }) => name === 'list_agents'))).toBe('ok');
    const forAdmins = OPERATIONS.filter(({ access }) => access === 'admin');
    expect(forAdmins.length).toBeGreaterThan(30);
    for (const operation of forAdmins) {
      expect([operation.name, await codeOf(operation)]).toEqual([operation.name, 'forbidden']);
    }
  });
}, inBothModes);
