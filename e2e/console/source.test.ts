import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  importSource,
  readGuide,
  removeSource,
  showIcon,
  showPermissions,
  showSource,
  updateSource,
} from '@sluice/contracts';
import { eventually, temporaryFolder } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, inChromium } from '../harness/browser.ts';
import { apiSource, askingTools, localSource, remoteSource, setUpAs } from '../harness/index.ts';
import { OWNER, signIn } from './sign-in.ts';

const SECRET = 'typed-only-in-the-console';
const CLOSE_ISSUE = {
  name: 'close_issue',
  description: 'Close an issue, and say why.',
  annotations: {},
  inputSchema: {
    type: 'object',
    properties: {
      number: { type: 'integer', description: 'As its address shows it.' },
      reason: { enum: ['done', 'duplicate'] },
      comment: { type: 'string' },
      labels: { type: 'array' },
    },
    required: ['number'],
  },
};

inChromium((sluice, open) => {
  let admin;
  let tracker;
  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
    tracker = await remoteSource({
      bearer: SECRET,
      tools: [...askingTools('get_issue', 'list_issues', 'delete_issue'), CLOSE_ISSUE],
    });
    await admin.add('tracker', tracker, { name: 'Tracker', tagline: 'Issues and their history.' });
  });

  const openSource = async (path) => signIn(await open(`/w/default/sources/${path}`));
  const section = (page, name) => page.getByRole('region', { name, exact: true });
  const detail = (slug) => admin.run(showSource, { slug });
  async function addRule(list, fields) {
    for (const [label, text] of Object.entries(fields)) await list.getByLabel(label).fill(text);
    await list.getByRole('button', { name: 'Add' }).click();
  }

  test('rules are added and removed, and each tool shows its class and the rule behind it', async () => {
    const page = await openSource('tracker/permissions');
    const allowed = section(page, 'Allowed tools');
    await addRule(allowed, { Pattern: '(' });
    await allowed.getByRole('alert').waitFor();
    await addRule(allowed, { Pattern: 'get', Reason: 'Only reads' });
    await allowed.getByText('Only reads').waitFor();
    await addRule(section(page, 'Blocked tools'), { Pattern: 'dlete' });
    await page.getByText('"dlete" matches no tool').waitFor();
    await expectAccessible(page, 'source-permissions');
    await button(page, 'Remove dlete').click();
    await page.getByText('"dlete" matches no tool').waitFor({ state: 'detached' });
    await addRule(section(page, 'Blocked tools'), { Pattern: 'delete' });
    await button(page, 'Remove delete').waitFor();
    expect((await admin.run(showPermissions, { slug: 'tracker' })).rules).toEqual({
      allowedMcpPatterns: [{ pattern: 'get', comment: 'Only reads' }],
      blockedTools: ['delete'],
    });

    await page.getByRole('link', { name: 'Tools', exact: true }).click();
    await page.getByRole('link', { name: /^get_issue .*The pattern "get".* read$/ }).waitFor();
    await page
      .getByRole('link', { name: /^delete_issue .*The rule "delete" blocks it.* blocked$/ })
      .waitFor();
    await page.getByRole('link', { name: /^close_issue .*No pattern allows it.* action$/ }).waitFor();
    await expectAccessible(page, 'source');
    await page.getByLabel('Filter tools').fill('SAY WHY');
    await eventually(async () =>
      expect(await page.getByRole('main').getByRole('listitem').allInnerTexts()).toEqual([
        expect.stringMatching(/^close_issue/),
      ]),
    );
  });

  test('a tool is tried from a form made of its schema, then allowed, then blocked', async () => {
    const page = await openSource('tracker/tools/tracker__close_issue');
    await page.getByLabel('number').fill('twelve');
    await button(page, 'Run').click();
    await page.getByText('number: Give a number').waitFor();
    expect(tracker.calls()).toEqual([]);
    await page.getByLabel('number').fill('12');
    await page.getByLabel('reason').selectOption('duplicate');
    await page.getByLabel('labels').fill('["old"]');
    await button(page, 'Run').click();
    const shown = await section(page, 'Result').locator('bdi').last().innerText();
    expect(JSON.parse(shown).input).toEqual({ number: 12, reason: 'duplicate', labels: ['old'] });
    await expectAccessible(page, 'source-tool');

    await button(page, 'Allow without asking').click();
    await page.getByText('It runs without asking').waitFor();
    await button(page, 'Block it').click();
    await page.getByText('It cannot be tried').waitFor();
    expect(await admin.toolNames('tracker')).not.toContain('tracker__close_issue');
  });

  test("an API's endpoint rules take effect", async () => {
    const api = await apiSource(() => ({}));
    await admin.run(addSource, { slug: 'shop', baseUrl: api.origin });
    const agent = await admin.agent('buyer');
    const page = await openSource('shop/permissions');
    await addRule(section(page, 'Allowed endpoints'), { Path: '/search$' });
    await button(page, 'Remove POST /search$').waitFor();
    await addRule(section(page, 'Blocked endpoints'), { Path: '/admin' });
    await button(page, 'Remove * /admin').waitFor();
    await expectAccessible(page, 'source-endpoints');
    api.seen.length = 0;
    await agent.call('shop__request', { method: 'POST', path: '/search' });
    await expect(agent.call('shop__request', { method: 'GET', path: '/admin/users' })).rejects.toThrow(
      'rules block it',
    );
    expect(api.seen.map(({ url }) => url)).toEqual(['/search']);
    api.close();
  });

  test('a secret can be replaced but not read', async () => {
    const page = await openSource('tracker/credentials');
    await page.getByLabel('token').fill('expired');
    expect(await page.content()).not.toContain(SECRET);
    await button(page, 'Save and test').click();
    await page.getByRole('alert').getByText('answered HTTP 401').waitFor();
    await expectAccessible(page, 'source-secrets');
    await page.getByLabel('token').fill(SECRET);
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect([await page.getByLabel('token').inputValue(), await page.getByRole('alert').count()]).toEqual([
      '',
      0,
    ]);
  });

  test("settings keep the stored token and another admin's change, and a new address asks for the token again", async () => {
    const page = await openSource('tracker/settings');
    await page.getByLabel('Tool timeout').fill('45');
    const { config } = await detail('tracker');
    await admin.run(updateSource, { slug: 'tracker', config: { ...config, provider: 'acme' } });
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect((await detail('tracker')).config).toMatchObject({ toolTimeoutMs: 45_000, provider: 'acme' });

    const moved = await remoteSource({ bearer: 'another-token', tools: askingTools('get_issue') });
    await page.getByLabel('Address').fill(moved.url);
    await page.getByLabel('Token').fill('another-token');
    await expectAccessible(page, 'source-settings');
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect(new Set(moved.seen().map(({ headers }) => headers.authorization))).toEqual(
      new Set(['Bearer another-token']),
    );

    await button(page, 'Edit as JSON').click();
    const json = page.getByLabel('Every setting');
    const text = await json.inputValue();
    await json.fill(text.replace('"shared"', '"sharred"'));
    await button(page, 'Save and test').click();
    await page.getByRole('alert').getByText('sharred').waitFor();
    await json.fill(text.replace('"shared": false', '"shared": true'));
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect((await detail('tracker')).config.shared).toBe(true);
  });

  test("unsaved text outlasts a visit to the source's other parts and to a tool", async () => {
    const page = await openSource('tracker/guide');
    const goTo = (name) => page.getByRole('main').getByRole('link', { name, exact: true }).click();
    const guide = page.getByRole('textbox', { name: 'Text of the guide' });
    const purpose = page.getByRole('textbox', { name: 'What it is for' });
    await guide.fill('Half a thought');
    await goTo('Settings');
    await purpose.fill('Half a purpose');
    expect(await guide.count()).toBe(0);
    await goTo('Tools');
    await page.getByRole('link', { name: /^get_issue/ }).click();
    await goTo('Tracker');
    await goTo('Guide');
    expect(await guide.inputValue()).toBe('Half a thought');
    await section(page, 'Guide').getByText('You have unsaved changes').waitFor();
    await goTo('Settings');
    expect(await purpose.inputValue()).toBe('Half a purpose');
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect((await detail('tracker')).config.tagline).toBe('Half a purpose');
    expect((await admin.run(readGuide, { slug: 'tracker' })).guide).toBeNull();
  });

  test('a typed secret stays one through a look at the JSON', async () => {
    const page = await openSource('tracker/settings');
    await button(page, 'Add a header').click();
    await page.getByLabel('Name of header 1').fill('X-Team');
    await page.getByLabel('Value of header 1').fill(SECRET);
    await button(page, 'Edit as JSON').click();
    await button(page, 'Edit in the form').click();
    await page.getByLabel('Name of header 1').fill('X-Squad');
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect((await detail('tracker')).config.mcp.headers).toEqual({ 'X-Squad': '${secret:X-Squad}' });
  });

  test('a runner is named in the form and in a review, stays through a save, and can be cleared', async () => {
    const config = { type: 'local', local: { path: temporaryFolder(), runner: 'lab' } };
    await admin.run(importSource, { slug: 'proposed', config });
    const page = await signIn(await open('/w/default/review/proposed'));
    await page.getByText('on the machine of the runner "lab"').waitFor();
    await admin.run(removeSource, { slug: 'proposed' });

    await admin.run(addSource, { slug: 'papers', config });
    await page.goto('/w/default/sources/papers/settings');
    await page.getByLabel('What it is for').fill('Drafts');
    await button(page, 'Save and test').click();
    await eventually(async () =>
      expect((await detail('papers')).config).toMatchObject({ ...config, tagline: 'Drafts' }),
    );
    await page.reload();
    expect(await page.getByRole('textbox', { name: 'Runner' }).inputValue()).toBe('lab');
    await page.getByRole('textbox', { name: 'Runner' }).clear();
    await button(page, 'Save and test').click();
    await page.getByText('Saved, and it connects').waitFor();
    expect((await detail('papers')).config.local.runner).toBeUndefined();
  });

  test('the guide and the icon are saved, also to the source folder', async () => {
    const page = await openSource('tracker/guide');
    await page.getByLabel('Text of the guide').fill('# Tracker\nSearch before you file.');
    await button(page, 'Save the guide').click();
    await page.getByText('Saved.').waitFor();
    await expectAccessible(page, 'source-guide');
    expect((await admin.run(readGuide, { slug: 'tracker' })).guide).toBe(
      '# Tracker\nSearch before you file.',
    );

    const icon = () => admin.run(showIcon, { slug: 'tracker' });
    const svg = '<svg xmlns="http://www.w3.org/2000/svg"/>';
    const file = join((await detail('tracker')).folder.path, 'icon.svg');
    await page.getByRole('main').getByRole('link', { name: 'Settings' }).click();
    await page
      .getByLabel('Image file')
      .setInputFiles({ name: 'Logo.SVG', mimeType: 'image/svg+xml', buffer: Buffer.from(svg) });
    await section(page, 'Icon').locator('img').waitFor();
    expect(await icon()).toEqual({ text: null, image: { extension: 'svg', data: btoa(svg) } });
    // The page can learn of the icon before its file is written.
    await eventually(() => expect(existsSync(file)).toBe(true));
    await page.getByLabel('Emoji or URL').fill('🐞');
    await button(page, 'Use it').click();
    await section(page, 'Icon').getByText('🐞').waitFor();
    expect(await icon()).toEqual({ text: '🐞', image: null });
    await eventually(() => expect(existsSync(file)).toBe(false));
    await button(page, 'Remove the icon').click();
    await eventually(async () => expect(await icon()).toEqual({ text: null, image: null }));
  });

  test('the doctor shows a crash and tests again, changed tools lead to their review, and removal asks first', async () => {
    const worker = localSource({ tools: [{ name: 'build' }] });
    await admin.add('worker', worker);
    const restart = async (script) => {
      worker.rescript(script);
      await admin.run(updateSource, { slug: 'worker', config: (await detail('worker')).config });
    };
    const page = await openSource('worker');
    await page.getByRole('link', { name: 'build' }).waitFor();
    await restart({ crashesWith: 'The cache is locked' });
    await page.getByRole('link', { name: 'Go to the doctor' }).click();
    await section(page, 'Recent error output').getByText('The cache is locked').waitFor();
    await expectAccessible(page, 'source-doctor');

    worker.rescript({ tools: [{ name: 'build' }, { name: 'deploy' }] });
    await button(page, 'Test now').click();
    await page.getByText('deploy (added)').waitFor();
    await page.getByRole('link', { name: 'Review it' }).click();
    await button(page, 'Accept 1 change').waitFor();

    await page.goto('/w/default/sources/worker/settings');
    await button(page, 'Remove this source').click();
    expect(await admin.slugs()).toContain('worker');
    await button(page, 'Remove it').click();
    await heading(page, 'Connected Tools').waitFor();
    expect(await admin.slugs()).not.toContain('worker');
  });
});
