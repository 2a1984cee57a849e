import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  KEY_SETUPS,
  listAgents,
  listKeys,
  OAUTH_SETUPS,
  setAgentGrants,
  showAgent,
} from '@sluice/contracts';
import { eventually, temporaryFolder } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, HTML, inChromium } from '../harness/browser.ts';
import { Actor, askingTools, connect, invite, localSource, setUpAs } from '../harness/index.ts';
import { press, typeInto } from '../harness/keyboard.ts';
import { OAuthClient } from '../harness/oauth-client.ts';
import { confirm, rowOf } from './controls.ts';
import { expectEachState } from './list-states.ts';
import { OWNER, signIn } from './sign-in.ts';

const WITH_CLIPBOARD = { permissions: ['clipboard-read', 'clipboard-write'] };

inChromium((sluice, open) => {
  let admin;
  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
    const tools = [{ name: 'get_issue' }, { name: 'list_issues' }, ...askingTools('close_issue')];
    await admin.add('tracker', localSource({ tools }));
    await admin.run(addSource, {
      slug: 'handbook',
      config: { type: 'local', local: { path: temporaryFolder() } },
    });
  });

  const openAgents = async (path = '', options) => signIn(await open(`/w/default/agents${path}`, options));
  const copied = async (page, what) => {
    await press(button(page, `Copy ${what}`));
    await button(page, `Copied ${what}`).waitFor();
    return page.evaluate('navigator.clipboard.readText()');
  };
  const expectRefused = (agent) =>
    eventually(() => expect(agent.slugs()).rejects.toMatchObject({ code: 'unauthenticated' }));

  test('each list says when it is loading, has failed or is empty', async () => {
    const page = await openAgents();
    await expectEachState(page, '/w/default/agents/keys', '/keys', 'No key yet');
    await expectEachState(page, '/w/default/agents/clients', '/clients', 'No client is connected');
    await expectEachState(page, '/w/default/agents', '/agents', 'No agent yet');
    await expectAccessible(page, 'agents-empty');
  });

  test('a new agent gets what the form says, and its key is shown once, with the set-up', async () => {
    const page = await openAgents('/new', WITH_CLIPBOARD);
    await typeInto(page.getByLabel('Name'), 'release notes!');
    await page.keyboard.press('Enter');
    await page.getByText('Start and end with a letter or digit').waitFor();
    await page.keyboard.press('Backspace');
    await typeInto(page.getByLabel('Role'), 'reader');
    await press(page.getByLabel('All that you may use'), 'Space');
    await press(page.getByLabel('tracker'), 'Space');
    await typeInto(page.getByRole('combobox', { name: 'Tools' }), 'get');
    await page.getByRole('option', { name: 'get_issue' }).waitFor();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await typeInto(page.getByLabel('Profile'), 'Work');
    await typeInto(page.getByLabel('The key expires'), 'In 7');
    await expectAccessible(page, 'agent-new');
    await press(button(page, 'Make the agent and its key'));

    const key = await copied(page, 'the key');
    expect(await new Actor(sluice, key).toolNames()).toEqual(['tracker__get_issue']);
    const [made] = await admin.all(listKeys, { agent: 'release notes' });
    expect(made).toMatchObject({ profile: 'Work', endsIn: key.slice(-4) });
    expect(Date.parse(made.expiresAt) - Date.parse(made.createdAt)).toBe(7 * 86_400_000);
    await typeInto(page.getByLabel('Client', { exact: true }), 'Cursor');
    expect(await copied(page, 'the set-up')).toBe(KEY_SETUPS.cursor(`${sluice.url}/mcp`).snippet);
    await expectAccessible(page, 'agent-key');

    await press(page.getByRole('link', { name: 'Done' }));
    await rowOf(page, `…${made.endsIn}`)
      .getByText(/^Used /)
      .waitFor();
    await page.goBack();
    await page.getByLabel('Name').waitFor();
    expect(
      await page.evaluate('document.body.innerText + JSON.stringify([localStorage, sessionStorage])'),
    ).not.toContain(key);
  });

  test('grants are edited with path prefixes and tool lists, and the agent follows them', async () => {
    const agent = await admin.agent('Büro@docs 2');
    const page = await openAgents();
    await press(page.getByRole('link', { name: /Büro@docs 2/ }));
    await press(button(page, 'Edit grants'));
    const grant = (number) => page.getByRole('group', { name: `Grant ${number}` });
    await typeInto(grant(1).getByLabel('Source'), 'tracker');
    await typeInto(grant(1).getByLabel('Role'), 'operator');
    await typeInto(grant(1).getByRole('combobox', { name: 'Tools' }), 'close_issue,get_issue');
    expect(await grant(1).getByLabel('Path prefix').count()).toBe(0);
    await press(button(page, 'Add a grant'));
    await typeInto(grant(2).getByLabel('Path prefix'), '../');
    await confirm(page, 'Save');
    await grant(2).getByText('without . or ..').waitFor();
    await grant(2).getByLabel('Path prefix').and(page.locator(':focus')).waitFor();
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.type(' public/guides ');
    await expectAccessible(page, 'agent-grants');
    await confirm(page, 'Save');

    await button(page, 'Edit grants').and(page.locator(':focus')).waitFor();
    await page.getByText('Only under public/guides.').waitFor();
    expect((await admin.run(showAgent, { agent: 'Büro@docs 2' })).grants).toEqual([
      { source: 'tracker', role: 'operator', tools: ['close_issue', 'get_issue'] },
      { source: 'handbook', role: 'reader', path: 'public/guides' },
    ]);
    await eventually(async () =>
      expect(await agent.toolNames('tracker')).toEqual(['tracker__close_issue', 'tracker__get_issue']),
    );
  });

  test('Escape closes the suggestions first, and then the dialog, which forgets its changes', async () => {
    await admin.agent('undecided');
    const page = await openAgents('/named/undecided');
    await press(button(page, 'Edit grants'));
    await typeInto(page.getByLabel('Role'), 'operator');
    await typeInto(page.getByRole('combobox', { name: 'Tools' }), 'close');
    await page.getByRole('option', { name: 'tracker__close_issue' }).waitFor();
    await page.keyboard.press('Escape');
    await page.getByRole('listbox').waitFor({ state: 'hidden' });
    expect(await page.getByLabel('Role').inputValue()).toBe('operator');
    await page.keyboard.press('Escape');
    await button(page, 'Edit grants').and(page.locator(':focus')).waitFor();
    await page.keyboard.press('Enter');
    expect(await page.getByLabel('Role').inputValue()).toBe('explorer');
  });

  test("a second key can be narrower than its agent, and only the agent's owner makes one", async () => {
    await admin.agent('nightly-build', { role: 'operator' });
    await (await invite(admin, 'support-desk')).agent('inbox-triage', { sources: ['tracker'] });
    const page = await openAgents('/named/nightly-build');
    await press(page.getByRole('link', { name: 'New key' }));
    await press(page.getByLabel('Give this key less'), 'Space');
    await typeInto(page.getByLabel('Role'), 'reader');
    await press(button(page, 'Make the key'));
    await page.getByText('This key is at most reader on all sources').waitFor();
    const narrow = new Actor(sluice, await page.getByText(/^sluice_key_/).innerText());
    expect(await narrow.toolNames('tracker')).toEqual(['tracker__get_issue', 'tracker__list_issues']);

    await page.goto('/w/default/agents/named/inbox-triage');
    await page.getByText('Only support-desk can make one').waitFor();
    expect(await page.getByRole('link', { name: 'New key' }).count()).toBe(0);
  });

  test('a pasted key is found without being sent, and revoked', async () => {
    const leaked = await admin.agent('nightly-build');
    const kept = await admin.agent('nightly-build');
    const page = await openAgents('/keys');
    await rowOf(page, `…${kept.token.slice(-4)}`).waitFor();
    await expectAccessible(page, 'agents-keys');
    const asked = [];
    page.on('request', (request) => asked.push(request.url()));
    await page.getByRole('searchbox').fill(` Bearer ${leaked.token}`);
    await rowOf(page, 'inbox-triage').waitFor({ state: 'detached' });
    await press(button(page, `Revoke the key ending in ${leaked.token.slice(-4)}`));
    await expectAccessible(page, 'agents-revoke');
    await confirm(page, 'Revoke');
    await page.getByText('Revoked', { exact: true }).waitFor();
    await heading(page, 'Agents').and(page.locator(':focus')).waitFor();
    expect(asked.filter((url) => url.includes(leaked.token.slice(-12)))).toEqual([]);
    await expectRefused(leaked);
    expect(await kept.slugs()).toContain('tracker');
  });

  test("an agent's page shows its keys, clients and last use, and removes it", async () => {
    const key = await admin.agent('assistant');
    const idle = await admin.agent('assistant', { expiresInSeconds: 30 * 86_400, profile: 'Work' });
    await admin.run(setAgentGrants, {
      agent: 'assistant',
      grants: [
        { source: null, role: 'reader' },
        { source: 'tracker', role: 'operator', tools: ['close_issue', HTML] },
        { source: 'handbook', role: 'editor', path: 'public' },
      ],
    });
    const client = await OAuthClient.register(sluice, { client_name: 'Claude Code' });
    const connection = await client.connect(admin, {}, { agent: 'assistant' });
    const page = await openAgents('/clients');
    await rowOf(page, 'Claude Code as assistant').waitFor();
    await expectAccessible(page, 'agents-clients');
    await page.getByRole('main').getByRole('link', { name: 'Agents', exact: true }).click();
    await rowOf(page, 'assistant').getByText('Never used · 2 keys, 1 client').waitFor();
    await key.slugs();
    await rowOf(page, 'assistant')
      .getByText(/^Used /)
      .waitFor();
    await expectAccessible(page, 'agents');

    await press(page.getByRole('link', { name: /^assistant/ }));
    await rowOf(page, `…${key.token.slice(-4)}`)
      .getByText(/^Used /)
      .waitFor();
    await rowOf(page, `…${idle.token.slice(-4)}`)
      .getByText('Never used')
      .waitFor();
    await rowOf(page, 'Claude Code').getByText('Never used').waitFor();
    await connect(connection);
    await rowOf(page, 'Claude Code')
      .getByText(/^Used /)
      .waitFor();
    await page.getByText(HTML).waitFor();
    await expectAccessible(page, 'agent');
    await press(button(page, 'Remove agent'));
    await confirm(page, 'Remove agent');
    await heading(page, 'Agents').waitFor();
    await rowOf(page, 'assistant').waitFor({ state: 'detached' });
    await expectRefused(key);
    expect((await admin.audit()).filter(({ tool }) => tool === 'show_agent')).toEqual([]);
  });

  test('the set-up of each client is the one that the command line prints', async () => {
    const page = await openAgents('/set-up');
    const shown = () => page.getByRole('code').textContent();
    for (const [way, setups] of Object.entries({ oauth: OAUTH_SETUPS, key: KEY_SETUPS })) {
      await page.getByLabel('Connect by').selectOption(way);
      for (const [client, setup] of Object.entries(setups)) {
        await page.getByLabel('Client', { exact: true }).selectOption(client);
        expect(await shown()).toBe(setup(`${sluice.url}/mcp`).snippet);
      }
    }
    expect(await shown()).toBe(JSON.parse(await sluice.succeed('connect gemini --json')).snippet);
    await page.getByLabel('Client', { exact: true }).selectOption('claude-desktop');
    await expectAccessible(page, 'agents-set-up');
  });

  test('of many agents a page is read at a time, and a search finds any by its name or owner', async () => {
    await Promise.all(Array.from({ length: 60 }, (_, number) => admin.agent(`worker-${100 + number}`)));
    const page = await openAgents();
    const rows = page.getByRole('listitem');
    await rowOf(page, 'worker-100').waitFor();
    expect(await rows.count()).toBe(50);
    await button(page, 'Show more').click();
    await rowOf(page, 'worker-159').waitFor();
    expect(await rows.count()).toBe((await admin.all(listAgents)).length);

    for (const [search, found] of [
      ['KER-159', 'worker-159'],
      ['support', 'inbox-triage'],
    ]) {
      await page.getByRole('searchbox').fill(search);
      await eventually(async () =>
        expect(await rows.allInnerTexts()).toEqual([expect.stringContaining(found)]),
      );
    }
    await page.getByRole('searchbox').fill('%');
    await page.getByText('Nothing matches').waitFor();
  });
});
