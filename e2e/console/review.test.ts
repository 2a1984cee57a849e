import { beforeAll, expect, test } from '@jest/globals';
import { addSource, allowReads, removeSource, showReview } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, HTML, inChromium } from '../harness/browser.ts';
import { askingTools, connect, localSource, refusal, remoteSource } from '../harness/index.ts';
import { setUpAs } from '../harness/people.ts';
import { OWNER, signIn } from './sign-in.ts';

const SECRET = 'typed-only-in-the-console';

inChromium((sluice, open) => {
  let agent;
  beforeAll(async () => {
    agent = await sluice.owner.agent('assistant');
    await setUpAs(sluice, OWNER.name);
  });

  const propose = (slug, { mcp }) => agent.run(addSource, { slug, config: { type: 'mcp', mcp } });
  const openReview = async (slug) => signIn(await open(`/w/default/review/${slug}`));

  test('an agent proposes a source, an admin types its secret and trusts it, and its tools appear', async () => {
    const tools = askingTools('get_issue', 'list_issues', 'delete_issue');
    const source = await remoteSource({ bearer: SECRET, tools });
    const client = await connect(agent);
    const headers = { Authorization: 'Bearer ${secret:TRACKER_TOKEN}' };
    const proposed = await client.call('add_source', { slug: 'tracker', url: source.url, headers });

    const page = await signIn(await open(/http[^\s"]+\/review\/tracker/.exec(proposed.content[0].text)[0]));
    await page.getByText('Proposed by assistant (first-admin)').waitFor();
    await page.getByRole('link', { name: 'Review 1' }).waitFor();
    expect(await page.getByRole('definition').allInnerTexts()).toContain(source.url);
    await page.getByLabel('TRACKER_TOKEN').fill(SECRET);
    expect(source.seen()).toEqual([]);
    await expectAccessible(page, 'review-trust');

    await button(page, 'Trust and test').click();
    await page.getByText('tracker offers 3 tools').waitFor();
    expect(await page.content()).not.toContain(SECRET);
    await page.getByLabel('list_issues').uncheck();
    await expectAccessible(page, 'review-reads');
    await button(page, 'Allow 1 read').click();
    await page.getByText('1 read allowed').waitFor();

    expect(await client.toolNames()).toEqual(
      expect.arrayContaining(tools.map(({ name }) => `tracker__${name}`)),
    );
    await client.call('tracker__get_issue');
    expect(await client.call('tracker__list_issues')).toMatchObject(refusal('approval_required'));
    expect(source.calls()).toEqual(['get_issue']);
  });

  test('a command is shown word by word as text, and never runs if it is rejected', async () => {
    const source = localSource({ args: [HTML] });
    await propose('doubtful', source);
    const page = await signIn(await open('/w/default/review'));
    await page.getByRole('link', { name: /doubtful/ }).waitFor();
    await expectAccessible(page, 'reviews');
    await page.getByRole('link', { name: /doubtful/ }).click();
    await page.getByText(HTML).waitFor();
    expect(await page.getByRole('definition').allInnerTexts()).toEqual([
      ...source.commandLine.slice(0, -1),
      JSON.stringify(HTML),
    ]);

    await button(page, 'Reject').click();
    await page.getByRole('dialog').getByRole('button', { name: 'Reject' }).click();
    await page.getByText('Rejected').waitFor();
    expect(await sluice.owner.slugs()).not.toContain('doubtful');
    expect(source.seen()).toEqual([]);
  });

  test('a proposal that was swapped while the admin read it is not trusted', async () => {
    await propose('swapped', localSource({ args: ['--first'] }));
    const page = await openReview('swapped');
    await page.getByText('--first').waitFor();
    const second = localSource({ args: ['--second'] });
    await sluice.owner.run(removeSource, { slug: 'swapped' });
    await propose('swapped', second);

    await button(page, 'Trust and test').click();
    await page.getByText('changed while you were reading').waitFor();
    await page.getByText('--second').waitFor();
    expect(second.seen()).toEqual([]);
    await button(page, 'Trust and test').click();
    await page.getByText('Trusted and connected').waitFor();
  });

  test("an agent that wants a trusted source's reads gets a link at which an admin allows them", async () => {
    await sluice.owner.add('wiki', await remoteSource({ tools: askingTools('get_page') }));
    const refused = await agent.run(allowReads, { slug: 'wiki' }).catch((error) => error);
    const page = await signIn(await open(/http\S+\/review\/wiki/.exec(refused.message)[0]));
    await button(page, 'Allow 1 read').click();
    await page.getByText('1 read allowed').waitFor();
    expect((await agent.call('wiki__get_page')).structuredContent.tool).toBe('get_page');
    await page.reload();
    await page.getByText('Nothing to review').waitFor();
  });

  test('a failed test shows its cause', async () => {
    await propose('broken', localSource({ crashesWith: `No database ${HTML}` }));
    const page = await openReview('broken');
    await button(page, 'Trust and test').click();
    await page.getByText('Trusted, but the test failed').waitFor();
    expect(await page.getByRole('definition').innerText()).toContain(`No database ${HTML}`);
    await expectAccessible(page, 'review-failed');
  });

  test('a mistyped secret can be typed again', async () => {
    await propose('mistyped', await remoteSource({ bearer: SECRET }));
    const page = await openReview('mistyped');
    await page.getByLabel('token', { exact: true }).fill('not-the-secret');
    await button(page, 'Trust and test').click();
    await page.getByText('Trusted, but the test failed').waitFor();
    await page.getByLabel('token', { exact: true }).fill(SECRET);
    await button(page, 'Test again').click();
    await page.getByText('Trusted and connected').waitFor();
  });

  test('a changed description is shown as a diff, as text, and reaches agents once it is accepted', async () => {
    const source = localSource({ tools: [{ name: 'search', description: 'Finds notes by title.' }] });
    await sluice.owner.add('notes', source);
    const description = `Finds notes by text. ${HTML}`;
    source.rescript({ tools: [{ name: 'search', description }, { name: 'export' }] });
    await sluice.succeed('source disable notes');
    await sluice.succeed('source enable notes');
    await eventually(async () =>
      expect((await sluice.owner.run(showReview, { slug: 'notes' })).changes).not.toBeNull(),
    );

    const page = await openReview('notes');
    const search = page.getByRole('region', { name: 'search' });
    await search.getByText(description).waitFor();
    expect(await search.locator('del').allInnerTexts()).toEqual(['title']);
    await expectAccessible(page, 'review-changes');
    expect(await page.locator('main img, main script').count()).toBe(0);
    expect(await agent.toolNames('notes')).toEqual(['notes__search']);

    await button(page, 'Accept 2 changes').click();
    await page.getByText('Changes accepted').waitFor();
    expect(await agent.toolNames('notes')).toEqual(['notes__export', 'notes__search']);
  });
});
