import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  deleteFile,
  fileHistory,
  listTree,
  moveFile,
  readFile,
  writeFile,
} from '@sluice/contracts';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, HTML, inChromium, PHONE } from '../harness/browser.ts';
import { invite, PASSWORD, setUpAs, signInAs } from '../harness/people.ts';
import { OWNER, signIn } from './sign-in.ts';

const DECISIONS = `---
status: accepted
---
# Decisions

What we settled this week. The steps are in the [release runbook](../runbooks/release%20100%25.md).

## Database

We move the **orders** service to PostgreSQL, since \`LISTEN\` replaces our polling.

| Option | Cost a month | Verdict |
|---|--:|---|
| PostgreSQL | $140 | Chosen |
| MySQL | $120 | No notifications |

\`\`\`sh
pg_restore --jobs 4 orders.dump
\`\`\`

## Next steps

- [x] Size the instance
- [ ] Rehearse the switch

> Nothing ships on a Friday.
`;

inChromium((sluice, open) => {
  const library = 'library';
  let agent;
  const write = (path, content, more) => agent.run(writeFile, { library, path, content, ...more });
  const read = async (path) => (await agent.run(readFile, { library, path })).content;
  const link = (within, name) => within.getByRole('link', { name, exact: true });
  const field = (page) => page.getByLabel('Markdown');
  const tree = (page) => page.getByRole('group', { name: 'Files' });
  async function visit(place, options, person) {
    const page = await signIn(await open('/w/default/approvals', options), person);
    await page.goto(`/w/default/libraries/library/${place}`);
    return page;
  }
  async function choose(page, item) {
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: item }).click();
  }

  beforeAll(async () => {
    await setUpAs(sluice, OWNER.name);
    agent = await sluice.owner.agent('scribe', { role: 'editor' });
  });

  test('the only library opens at once, and a new file is written by keyboard', async () => {
    const page = await signIn(await open('/w/default/libraries'));
    await page.getByText('No files yet').waitFor();
    await expectAccessible(page, 'library-empty');
    await link(page, 'New file').press('Enter');
    await page
      .getByLabel('Path', { exact: true })
      .and(page.locator('input:focus'))
      .fill('welcome/Start here');
    await field(page).fill('# Hello');
    await page.keyboard.press('Control+s');
    await heading(page, 'Hello').waitFor();
    expect(await read('/welcome/Start here.md')).toBe('# Hello');
  });

  test('the tree, a link and a search each lead to a rendered file with its author', async () => {
    await write('/team/decisions.md', DECISIONS);
    await write('/team/onboarding.md', '# Onboarding\n\nAsk for access to PostgreSQL on your first day.\n');
    await write('/runbooks/release 100%.md', '# Releasing\n\n1. Tag it.\n');
    const page = await visit('files');
    await button(page, 'Files in team').press('Enter');
    await link(tree(page), 'onboarding.md').waitFor();
    await expectAccessible(page, 'library-folder');
    await link(tree(page), 'decisions.md').click();
    await page.getByRole('cell', { name: '$140' }).waitFor();
    await page.getByText('Created by scribe (first-admin) just now').waitFor();
    await expectAccessible(page, 'library-file');

    await link(page, 'release runbook').click();
    await page.reload();
    await heading(page, 'Releasing').waitFor();
    await write('/runbooks/release 100%.md', '# Later', { mode: 'append' });
    await heading(page, 'Later').waitFor();

    await page.getByRole('searchbox').fill('postgresql');
    await page.keyboard.press('Enter');
    await page.getByRole('link', { name: '/team/onboarding.md' }).locator('mark').waitFor();
    await expectAccessible(page, 'library-search');
    await page.getByRole('searchbox').fill('zebra (');
    await page.keyboard.press('Enter');
    await page.getByText('No file matches').waitFor();
  });

  test('HTML stays text, and nothing in a file is fetched', async () => {
    const lines = [
      HTML,
      '![chart](/beacon.png) ![far](https://example.invalid/pixel.png) [![badge](badge.svg)](https://example.invalid/)',
      '[one](javascript:alert(1)) [two](data:text/html,x) [three](ssh://example.invalid) [four](%2e%2e%2f%2e%2e%2fsettings)',
      `${'*a '.repeat(3000)}deep${' a*'.repeat(3000)}`,
    ];
    await write('/hostile.md', lines.join('\n\n'));
    const page = await visit('files');
    const asked = [];
    page.on('request', (request) => asked.push(request.url()));
    await link(tree(page), 'hostile.md').click();
    const article = page.getByRole('article');
    await article.getByText(HTML).waitFor();
    expect(await article.locator('img, script').count()).toBe(0);
    expect(
      await article.locator('a').evaluateAll((links) => links.map(({ href, rel }) => `${href} ${rel}`)),
    ).toEqual([
      'https://example.invalid/pixel.png noopener noreferrer',
      'https://example.invalid/ noopener noreferrer',
    ]);
    expect(asked.filter((url) => !/\/(api|assets)\//.test(url))).toEqual([]);
  });

  test("a save over an agent's newer text is refused, and both are combined with the line endings kept", async () => {
    await write('/plan.md', '\ufeff# Plan\r\n\r\nFirst\r\n\r\nLast\r\n');
    const page = await visit('edit/plan.md');
    await field(page).fill('# Plan\n\nFirst, by me\n\nLast\n');
    await write('/plan.md', 'From the agent\n', { mode: 'append' });
    await button(page, 'Save').click();
    await page.getByRole('status').getByText('From the agent').waitFor();
    expect(await read('/plan.md')).not.toContain('by me');
    await expectAccessible(page, 'library-conflict');
    await button(page, 'Add this to my text').click();
    await button(page, 'Save').click();
    await page.getByText('version 3').waitFor();
    expect(await read('/plan.md')).toBe('\ufeff# Plan\r\n\r\nFirst, by me\r\n\r\nLast\r\nFrom the agent\r\n');
  });

  test('a person may save over a newer version, which stays in the history', async () => {
    await write('/motto.md', 'Old');
    const page = await visit('edit/motto.md');
    await field(page).fill('Mine');
    await write('/motto.md', 'Theirs');
    await button(page, 'Save').click();
    await button(page, 'Save mine over it').click();
    await page.getByText('version 3').waitFor();
    expect(await read('/motto.md')).toBe('Mine');
    expect(await agent.run(readFile, { library, path: '/motto.md', version: 2 })).toMatchObject({
      content: 'Theirs',
    });
  });

  test('typed text outlasts another page, a reload, a failed save, a move and a taken path', async () => {
    await write('/draft.md', 'Old\n');
    const page = await visit('edit/draft.md');
    await field(page).fill('Precious\n');
    await link(page, 'Approvals').click();
    await page.goBack();
    expect(await field(page).inputValue()).toBe('Precious\n');

    const warnings = [];
    page.removeAllListeners('dialog').on('dialog', (dialog) => {
      warnings.push(dialog.type());
      void dialog.accept();
    });
    await page.reload();
    expect([await field(page).inputValue(), warnings]).toEqual(['Precious\n', ['beforeunload']]);

    await page.route('**/library/file', (route) => route.abort(), { times: 1 });
    await button(page, 'Save').click();
    await page.getByText('Sluice does not answer').waitFor();
    await agent.run(moveFile, { library, path: '/draft.md', to: '/moved.md' });
    await button(page, 'Save').click();
    await page.getByText('moved or deleted').waitFor();
    const path = page.getByRole('textbox', { name: 'Path' });
    await path.fill('/moved.md');
    await button(page, 'Save').click();
    await page.getByText('a file has this path already').waitFor();
    await expectAccessible(page, 'library-new');
    await path.fill('/kept.md');
    await button(page, 'Save').click();
    await page.getByRole('article').getByText('Precious').waitFor();
    expect([await read('/kept.md'), await read('/moved.md')]).toEqual(['Precious\n', 'Old\n']);
  });

  test('the history shows who changed what, and restores a version', async () => {
    const path = '/team/decisions.md';
    await write(path, 'We stay on MySQL until March.\n', { section: 'database' });
    await sluice.owner.run(writeFile, { library, path, content: '\nReviewed on Monday.\n', mode: 'append' });
    const page = await visit(`history${path}`);
    await page.getByText('added: Reviewed on Monday.').waitFor();
    await page.getByText('Edited by scribe (first-admin) just now, in section decisions/database').click();
    await page.getByText('removed: | MySQL | $120').waitFor();
    await expectAccessible(page, 'library-history');

    const first = page.getByRole('listitem').filter({ hasText: 'Version 1' });
    await first.locator('summary').press('Enter');
    await first.getByRole('button', { name: 'Restore this version' }).click();
    await page.getByText('Restored by first-admin').waitFor();
    expect(await read(path)).toBe(DECISIONS);
  });

  test('on a phone, files are moved, deleted, restored and purged', async () => {
    for (const name of ['one', 'two']) await write(`/old/${name}.md`, name);
    const page = await visit('files/old/one.md', PHONE);
    await choose(page, 'Move or rename');
    await page.getByLabel('New path').fill('/old/two.md');
    await button(page, 'Move it').click();
    await page.getByText('exists already').waitFor();
    await page.getByLabel('New path').fill('/old/first');
    await button(page, 'Move it').click();
    await heading(page, 'first.md').waitFor();
    await link(page, 'old').click();
    await heading(page, 'old').waitFor();
    await choose(page, 'Delete');
    await button(page, 'Delete it').click();
    await heading(page, 'All files').waitFor();

    await link(page, 'Trash').click();
    const row = (name) => page.getByRole('listitem').filter({ hasText: `/old/${name}.md` });
    await row('two').waitFor();
    await expectAccessible(page, 'library-trash');
    await row('first').getByRole('button', { name: 'Restore' }).click();
    await row('first').waitFor({ state: 'detached' });
    await row('two').getByRole('button', { name: 'Purge' }).click();
    await button(page, 'Purge it').click();
    await page.getByText('The trash is empty').waitFor();
    expect(await agent.all(listTree, { library, path: '/old' })).toMatchObject([{ path: '/old/first.md' }]);
    await expect(agent.run(fileHistory, { library, path: '/old/two.md' })).rejects.toMatchObject({
      code: 'path_not_found',
    });
  });

  test('a reader of one folder sees only that, and no control that writes', async () => {
    await invite(await signInAs(sluice, OWNER.name), 'guest', {
      grants: [{ source: library, role: 'reader', path: '/team' }],
    });
    await agent.run(deleteFile, { library, path: '/team/onboarding.md' });
    const page = await visit('files/team/decisions.md', {}, { name: 'guest', password: PASSWORD });
    await heading(page, 'Database').waitFor();
    await link(tree(page), 'decisions.md').waitFor();
    expect(await tree(page).getByRole('link').allInnerTexts()).toEqual(['All files', 'team', 'decisions.md']);
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Download' }).waitFor();
    const writing = page.getByText(/^(New file|Edit|Delete|Move or rename|Restore|Purge|Empty the trash)$/);
    expect(await writing.count()).toBe(0);
    await link(page, 'Trash').click();
    await link(page, '/team/onboarding.md').waitFor();
    expect(await writing.count()).toBe(0);
  });

  test("a member's change asks first, and their reading leaves no record", async () => {
    await invite(await signInAs(sluice, OWNER.name), 'explorer');
    await write('/shared.md', 'Old\n');
    const page = await visit('edit/shared.md', {}, { name: 'explorer', password: PASSWORD });
    await field(page).fill('By a member\n');
    await button(page, 'Save').click();
    await page.getByText('This change waits for approval').waitFor();
    expect(await read('/shared.md')).toBe('Old\n');
    await expectAccessible(page, 'library-held');
    await button(page, 'Allow once').click();
    await page.getByText('Edited by explorer').waitFor();
    expect(await read('/shared.md')).toBe('By a member\n');
    const records = (await sluice.owner.audit()).filter(
      ({ person, source }) => person === 'explorer' && source === library,
    );
    expect(records.map(({ tool, outcome }) => `${tool} ${outcome}`)).toEqual([
      'write_file held',
      'approve_call ok',
      'write_file ok',
    ]);
  });

  test('several libraries are listed, and a missing file says so', async () => {
    await sluice.owner.run(addSource, { slug: 'handbook', config: { type: 'library', name: 'Handbook' } });
    const page = await visit('files/nothing.md');
    await page.getByText('There is no such file').waitFor();
    await link(page.getByRole('main'), 'Libraries').click();
    await page.getByRole('link', { name: 'Handbook' }).waitFor();
    await expectAccessible(page, 'libraries');
  });
});
