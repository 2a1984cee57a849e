import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  disableSource,
  importClientConfig,
  listFolderProblems,
  listSources,
  listSourceTools,
  removeSource,
  setGuide,
  setIcon,
  setPermissions,
  showSource,
  showSourceTool,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, HTML, inChromium } from '../harness/browser.ts';
import { askingTools, invite, PASSWORD, remoteSource, setUpAs } from '../harness/index.ts';
import { expectEachState } from './list-states.ts';
import { OWNER, signIn } from './sign-in.ts';

const SCRIPT_BUDGET_BYTES = 300_000;
const SCRIPTED_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8" onload="alert(1)"><script>alert(2)</script>
<image href="http://127.0.0.1:9/beacon"/><circle cx="4" cy="4" r="4"/></svg>`;

inChromium((sluice, open) => {
  let admin;
  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
  });

  const row = (page, name) =>
    page.getByRole('listitem').filter({ has: page.getByRole('link', { name, exact: true }) });

  test('first steps lead to a source and a client, and leave once there are both', async () => {
    const page = await signIn(await open('/'));
    await page.getByRole('link', { name: 'Set up a client' }).waitFor();
    await expectAccessible(page, 'sources-empty');
    await page.getByRole('link', { name: 'Choose a source' }).click();
    await heading(page, 'Add a source').waitFor();

    await admin.add('tracker', await remoteSource({ tools: askingTools('get_issue', 'delete_issue') }));
    await page.goBack();
    await row(page, 'tracker').waitFor();
    await heading(page, 'First steps').waitFor();
    expect(await page.getByRole('link', { name: 'Choose a source' }).count()).toBe(0);

    await admin.agent('assistant');
    const asked = page.waitForResponse(/agents/);
    await page.reload();
    await asked;
    await row(page, 'tracker').waitFor();
    expect(await heading(page, 'First steps').count()).toBe(0);
  });

  test('a row gives the kind, the status with its cause, the tools and their cost', async () => {
    const page = await signIn(await open('/'));
    await admin.add('billing', await remoteSource({ status: 502 }));
    const { tokenCost } = (await admin.all(listSources)).find(({ slug }) => slug === 'tracker');
    expect(await row(page, 'tracker').innerText()).toMatch(
      new RegExp(`Remote Server\\s+Connected\\s+2 tools\\s+${tokenCost} tokens`),
    );
    await row(page, 'billing').getByText('answered HTTP 502 Bad Gateway').waitFor();
    await row(page, 'billing').getByText('Failed').waitFor();
    await expectAccessible(page, 'sources');
  });

  test('the switch and the tool loading work by keyboard', async () => {
    const page = await signIn(await open('/'));
    await page.getByRole('link', { name: 'tracker', exact: true }).focus();
    await page.keyboard.press('Tab');
    await page.keyboard.press('ArrowDown');
    await eventually(async () =>
      expect((await admin.run(showSource, { slug: 'tracker' })).config.loading).toBe('on-demand'),
    );

    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    await row(page, 'tracker').getByText('Off', { exact: true }).waitFor();
    expect(await admin.toolNames('tracker')).toEqual([]);
    await page.locator('[role=switch]:focus:not([aria-busy=true])').waitFor({ state: 'attached' });
    await page.keyboard.press('Space');
    await row(page, 'tracker').getByText('Connected').waitFor();
    expect(await admin.toolNames('tracker')).toHaveLength(2);
  });

  test('a long list is filtered by name, or to what needs attention', async () => {
    const source = await remoteSource();
    for (const slug of ['docs', 'mail', 'wiki', 'wiki-archive']) await admin.add(slug, source);
    const page = await signIn(await open('/'));
    const names = () => page.getByRole('main').getByRole('listitem').getByRole('link').allInnerTexts();
    await page.getByLabel('Filter sources').fill('WIKI');
    await eventually(async () => expect(await names()).toEqual(['wiki', 'wiki-archive']));
    await page.getByText('1 needs attention').click();
    await page.getByText('No source matches').waitFor();
    await page.getByLabel('Filter sources').clear();
    await eventually(async () => expect(await names()).toEqual(['billing']));
  });

  test('an SVG icon is drawn, and neither it nor HTML from a source runs or loads anything', async () => {
    const tools = [
      {
        name: 'peek',
        description: HTML,
        inputSchema: { type: 'object', properties: { [HTML]: { type: 'string', description: HTML } } },
      },
    ];
    await admin.add('artful', await remoteSource({ tools }), { name: HTML, tagline: HTML });
    await admin.run(setIcon, { slug: 'artful', image: { extension: 'svg', data: btoa(SCRIPTED_SVG) } });
    const page = await signIn(await open('/'));
    const icon = row(page, HTML).locator('img');
    expect(await icon.evaluate((image) => image.decode().then(() => image.naturalWidth))).toBe(8);

    await page.getByRole('link', { name: HTML }).click();
    await page.getByRole('link', { name: `peek ${HTML}` }).click();
    await page.getByLabel(HTML).fill(HTML);
    await button(page, 'Run').click();
    await page.getByRole('region', { name: 'Result' }).getByText(HTML).waitFor();
    expect(await page.getByRole('main').locator('img, script').count()).toBe(0);
  });

  test('a member sees what they are granted, with no admin control, and the API refuses them too', async () => {
    await admin.run(setPermissions, { slug: 'tracker', rules: { blockedTools: ['delete'] } });
    await admin.run(setGuide, { slug: 'tracker', guide: 'Search before you file.' });
    const grants = ['tracker', 'billing'].map((source) => ({ source, role: 'explorer' }));
    const member = await invite(admin, 'member', { grants });
    const page = await signIn(await open('/'), { name: 'member', password: PASSWORD });
    const main = page.getByRole('main');
    await row(page, 'billing').getByText('The source answered HTTP 502').waitFor();
    expect(await main.innerText()).not.toMatch(/wiki|127\.0\.0\.1|Add a source/);
    expect(await main.locator('select, [role=switch]').count()).toBe(0);

    await page.goto('/w/default/sources/tracker/settings');
    await page.getByRole('link', { name: 'get_issue' }).waitFor();
    expect(await main.innerText()).not.toContain('delete_issue');
    expect(
      await page.getByRole('group', { name: 'Parts of the source' }).getByRole('link').allInnerTexts(),
    ).toEqual(['Tools', 'Guide', 'Credentials']);
    await page.getByRole('link', { name: 'get_issue' }).click();
    await button(page, 'Run').click();
    await page.getByText('This call waits for approval').waitFor();
    expect(await main.getByRole('button').allInnerTexts()).toEqual(['Type JSON', 'Run']);
    await page.goto('/w/default/sources/tracker/guide');
    await page.getByText('Search before you file.').waitFor();
    expect(await main.locator('button, textarea, input').count()).toBe(0);
    await page.goto('/w/default/sources/wiki');
    await heading(page, 'No such source').waitFor();
    await page.goto('/w/default/sources/_add/process');
    await heading(page, 'This page is for admins').waitFor();

    const slug = 'tracker';
    for (const [operation, input, code] of [
      [disableSource, { slug }, 'forbidden'],
      [removeSource, { slug }, 'forbidden'],
      [showSource, { slug }, 'forbidden'],
      [setIcon, { slug, text: '🔥' }, 'forbidden'],
      [setGuide, { slug, guide: null }, 'forbidden'],
      [setPermissions, { slug, rules: {} }, 'forbidden'],
      [importClientConfig, { text: '{}', dryRun: true }, 'forbidden'],
      [listSourceTools, { slug: 'wiki' }, 'source_not_found'],
      [showSourceTool, { slug, name: 'tracker__delete_issue' }, 'tool_not_found'],
    ])
      await expect(member.run(operation, input)).rejects.toMatchObject({ code });
    expect(await member.run(addSource, { slug: 'theirs', command: 'true' })).toMatchObject({
      review: 'trust',
    });
  });

  test('all the script of the first load keeps to its budget, and a section whose script is gone offers a reload', async () => {
    const page = await signIn(await open('/'));
    await row(page, 'docs').waitFor();
    const loaded = await page.evaluate(() =>
      performance.getEntriesByType('resource').map(({ name }) => name),
    );
    let bytes = 0;
    for (const url of loaded.filter((name) => name.endsWith('.js')))
      bytes += Number(
        (await sluice.http(url, { headers: { 'accept-encoding': 'gzip' } })).headers['content-length'],
      );
    expect(bytes).toBeGreaterThan(0);
    expect(bytes).toBeLessThan(SCRIPT_BUDGET_BYTES);

    await page.route('**/*.js', (route) => route.abort());
    await page.getByRole('link', { name: 'Agents' }).click();
    await heading(page, 'This page did not load').waitFor();
    await page.unroute('**/*.js');
    await button(page, 'Load it again').click();
    await heading(page, 'Agents').waitFor();
  });

  test('a folder that gave no source is named, with the line at fault', async () => {
    const folder = join(sluice.home, 'workspaces/default/sources/typo');
    mkdirSync(folder);
    writeFileSync(join(folder, 'config.json'), '{\n"type": mcp }');
    const page = await signIn(await open('/'));
    await page
      .getByRole('alert', { name: 'The folder typo gave no source' })
      .getByText('config.json, line 2')
      .waitFor();
    rmSync(folder, { recursive: true });
    await eventually(async () => expect(await admin.all(listFolderProblems)).toEqual([]));
  });

  test('each list says when it is loading or has failed', async () => {
    const page = await signIn(await open('/'));
    await expectEachState(page, '/w/default/sources', '/sources', 'wiki-archive');
    await expectEachState(page, '/w/default/sources/billing', '/tools', 'They appear here once it connects');
    await expectEachState(page, '/w/default/sources/docs/permissions', '/permissions', 'Allowed tools');
    await expectEachState(page, '/w/default/sources/docs/credentials', '/sign-ins', 'You have not signed in');
  });

  test('while Sluice does not answer, the rows stay and a failed switch says why', async () => {
    const page = await signIn(await open('/'));
    await row(page, 'docs').waitFor();
    await page.context().setOffline(true);
    await page.getByRole('alert').getByText('Sluice does not answer').waitFor();
    await page.getByRole('switch', { name: 'Use docs' }).press('Space');
    await row(page, 'docs').getByText('Sluice does not answer').waitFor();
    expect(await page.getByRole('switch', { name: 'Use docs' }).isChecked()).toBe(true);
  });
});
