import { beforeAll, expect, test } from '@jest/globals';
import { ExactNumber } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, HTML, inChromium, PHONE } from '../harness/browser.ts';
import { askingTools, connect, localSource, refusal } from '../harness/index.ts';
import { setUpAs } from '../harness/people.ts';
import { OWNER, signIn } from './sign-in.ts';

const TOOLS = ['create_issue', 'close_issue', 'add_comment', 'add_label'];

inChromium((sluice, open) => {
  let source, agent;
  beforeAll(async () => {
    source = localSource({ tools: askingTools(...TOOLS) });
    await sluice.owner.add('tracker', source);
    agent = await sluice.owner.agent('triage');
    await setUpAs(sluice, OWNER.name);
  });

  const callsOf = (tool) => source.calls().filter((name) => name === tool).length;
  async function hold(tool, input) {
    const error = await agent.call(`tracker__${tool}`, input).catch((thrown) => thrown);
    expect(error.code).toBe('approval_required');
    return error.extra.link;
  }

  test('a write is held, a person allows it on a phone, and the retry runs once', async () => {
    const client = await connect(agent);
    const input = { title: 'Login fails', body: 'One more step to reproduce it.\n'.repeat(60) };
    const held = await client.call('tracker__create_issue', input);
    expect(held).toMatchObject(refusal('approval_required'));

    const page = await signIn(await open(/http\S+/.exec(held.content[0].text)[0], PHONE));
    await heading(page, 'Allow this call?').waitFor();
    await page.getByRole('region', { name: 'Arguments' }).waitFor();
    expect(await page.getByRole('definition').allInnerTexts()).toEqual(
      expect.arrayContaining(['triage (first-admin)', 'tracker__create_issue', 'Login fails']),
    );
    for (const name of ['Allow once', 'Allow for an hour', 'Always allow', 'Deny']) {
      const { x, y, width, height } = await button(page, name).boundingBox();
      const inReach =
        x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height && height >= 40;
      expect({ name, inReach }).toEqual({ name, inReach: true });
    }
    expect(callsOf('create_issue')).toBe(0);
    await expectAccessible(page, 'approval');

    await button(page, 'Allow once').tap();
    await page.getByText('Allowed once').waitFor();
    expect((await client.call('tracker__create_issue', input)).structuredContent.input).toEqual(input);
    await page.getByText('The agent has made the call').waitFor();
    await expectAccessible(page, 'approval-allowed');
    expect(callsOf('create_issue')).toBe(1);
  });

  test('a call appears and is counted without a reload, and the agent reads why it was denied', async () => {
    const page = await signIn(await open('/w/default/approvals'));
    await page.getByText('No call is waiting').waitFor();
    await hold('close_issue', { id: 7 });
    await page.getByRole('link', { name: 'Approvals 1' }).waitFor();
    await expectAccessible(page, 'approvals');
    await page.getByRole('link', { name: /tracker__close_issue/ }).press('Enter');
    await button(page, 'Deny').press('Enter');
    await page.getByLabel('Reason').fill('It is not fixed yet');
    await expectAccessible(page, 'approval-deny');
    await page.getByRole('dialog').getByRole('button', { name: 'Deny' }).press('Enter');
    await page.getByText('The call did not run').waitFor();
    await page.getByRole('navigation').getByRole('link', { name: 'Approvals', exact: true }).waitFor();

    await expect(agent.call('tracker__close_issue', { id: 7 })).rejects.toThrow('It is not fixed yet');
    expect(callsOf('close_issue')).toBe(0);
  });

  test.each([
    ['Allow for an hour', 'add_comment', /ends in (1 hour|\d+ minutes)/],
    ['Always allow', 'add_label', /always/],
  ])('"%s" lets other arguments run until it is withdrawn', async (verb, tool, terms) => {
    const page = await signIn(await open(await hold(tool, { id: 1 })));
    await button(page, verb).click();
    await button(page, 'Allow').click();
    await page.getByText('By first-admin').waitFor();
    await agent.call(`tracker__${tool}`, { id: 2 });
    expect(callsOf(tool)).toBe(1);

    await page.goto('/w/default/approvals');
    await page.getByRole('region', { name: 'Standing approvals' }).getByText(terms).waitFor();
    await expectAccessible(page, 'approvals-standing');
    await button(page, `Withdraw tracker__${tool} from triage`).click();
    await page.getByText('None.').waitFor();
    await eventually(() => hold(tool, { id: 3 }));
  });

  test('long arguments are shown whole, and fetched only once', async () => {
    const body = `${'A line of a long file.\n'.repeat(5000)}The last line.`;
    const link = await hold('close_issue', { body });
    const page = await open(link);
    const replies = [];
    page.on('response', (reply) => reply.url().includes('/approvals') && replies.push(reply));
    await signIn(page);
    await page.getByText('text, 5,001 lines').waitFor();
    expect(await page.getByRole('definition').last().textContent()).toBe(body);

    await page.waitForResponse(/approvals\/approval_/);
    const sizes = await Promise.all(replies.map((reply) => reply.headerValue('content-length')));
    expect(sizes.filter((size) => size > body.length)).toHaveLength(1);
  });

  test('arguments are shown exactly: HTML as text, every digit, and invisible characters by code', async () => {
    const input = {
      [HTML]: HTML,
      id: new ExactNumber('9007199254740993'),
      file: 'report\u202efdp.exe',
      nested: { note: 'a\u200bb', ids: [new ExactNumber('12345678901234567890')] },
      long: 'x'.repeat(500),
    };
    const page = await signIn(await open(await hold('create_issue', input), PHONE));
    const shown = page.getByRole('region', { name: 'Arguments' });
    for (const asJson of [false, true]) {
      await page.getByRole('switch').setChecked(asJson, { force: true });
      const text = await shown.innerText();
      for (const part of [HTML, '9007199254740993', '12345678901234567890', input.long])
        expect(text).toContain(part);
      expect(await shown.locator('mark').allInnerTexts()).toEqual(['U+202E', 'U+200B']);
      expect(text).not.toMatch(/[\u202e\u200b]/);
      expect(await page.locator('main img, main script').count()).toBe(0);
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(PHONE.viewport.width);
    }
    await expectAccessible(page, 'approval-exact');
    await page.goto('/w/default/approvals');
    await page.getByText(HTML).waitFor();
  });
});
