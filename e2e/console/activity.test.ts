import { readFileSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import { createWorkspace, getAuditRetention, summarizeAudit } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, heading, HTML, inChromium } from '../harness/browser.ts';
import { invite, PASSWORD, setUpAs, signInAs } from '../harness/people.ts';
import { addPastCalls } from './past-calls.ts';
import { OWNER, signIn } from './sign-in.ts';

inChromium((sluice, open) => {
  let calls;
  beforeAll(async () => {
    const admin = await setUpAs(sluice, OWNER.name);
    for (const slug of ['busy', 'quiet']) await admin.run(createWorkspace, { slug });
    calls = await addPastCalls(sluice, 'busy', 5000);
    const agent = await admin.agent('crafty');
    for (const name of ['=SUM(A1:A9)', HTML, 'safe\u202egnp.exe'])
      await expect(agent.call(name)).rejects.toThrow();
  });

  const countOf = (wanted) =>
    calls.filter((call) => Object.entries(wanted).every(([field, value]) => call[field] === value)).length;
  const shows = (page, chart, count) =>
    page
      .getByRole('region', { name: chart })
      .getByText(count.toLocaleString('en'), { exact: true })
      .first()
      .waitFor();
  const link = (page, name) => page.getByRole('link', { name, exact: true });
  const records = (page) => page.getByRole('main').getByRole('listitem');

  test('the charts count the calls, and a source leads to its own figures and records', async () => {
    const page = await signIn(await open('/w/busy/activity'));
    await shows(page, 'Calls', 5000);
    await shows(page, 'Errors', countOf({ outcome: 'error' }));
    await expectAccessible(page, 'activity');

    const sources = page.getByRole('region', { name: 'By source' });
    expect(await sources.getByRole('rowheader').first().innerText()).toBe('github');
    await sources.getByRole('button', { name: 'Errors' }).click();
    await sources.getByRole('rowheader').first().getByRole('link', { name: 'linear' }).click();
    await shows(page, 'Calls', countOf({ source: 'linear' }));
    expect(await page.getByRole('row', { name: 'triage' }).getByRole('cell').first().innerText()).toBe(
      String(countOf({ source: 'linear', agent: 'triage' })),
    );

    await link(page, 'Audit log').click();
    await page.getByLabel('Outcome').selectOption('Error');
    await page.getByLabel('Agent', { exact: true }).fill('cursor');
    const wanted = countOf({ source: 'linear', outcome: 'error', agent: 'cursor' });
    await eventually(async () => expect(await records(page).count()).toBe(wanted));
    await page.reload();
    await eventually(async () => expect(await records(page).count()).toBe(wanted));
  });

  test('a chart is read step by step with the keyboard', async () => {
    const page = await signIn(await open('/w/busy/activity'));
    const chart = page.getByRole('slider', { name: 'Calls over time' });
    let sum = 0;
    await chart.press('Home');
    for (let left = Number(await chart.getAttribute('aria-valuemax')); left >= 0; left--) {
      sum += Number(/: (\d+)/.exec(await chart.getAttribute('aria-valuetext'))[1]);
      await page.keyboard.press('ArrowRight');
    }
    expect(sum).toBe(5000);
  });

  test('the log pages, opens a record by keyboard, and takes two local times', async () => {
    const page = await signIn(await open('/w/busy/activity/log', { timezoneId: 'Asia/Kolkata' }));
    await page.locator(`summary:has([datetime='${calls.at(-2).time}'])`).press('Enter');
    await page.getByRole('definition').getByText(calls.at(-2).time).waitFor();
    await expectAccessible(page, 'activity-log');
    await button(page, 'Show more').click();
    await records(page).nth(99).waitFor();

    const minute = calls[2500].time.slice(0, 16);
    const local = (offset) =>
      new Date(Date.parse(`${minute}Z`) + (330 + offset) * 60_000).toISOString().slice(0, 16);
    await page.getByLabel('Period').selectOption('Between two times');
    await page.getByLabel('From').fill(local(0));
    await page.getByLabel('Before').fill(local(1));
    const wanted = calls.filter(({ time }) => time.startsWith(minute)).length;
    await eventually(async () => expect(await records(page).count()).toBe(wanted));
    await expectAccessible(page, 'activity-between');
  });

  test("an agent's text stays text on the page, and an export equals the command's", async () => {
    const page = await signIn(await open('/w/default/activity/log'));
    await page.getByLabel('Agent', { exact: true }).fill('crafty');
    await page.waitForURL(/crafty/);
    await page.getByText(HTML).waitFor();
    await page.getByText('U+202E').waitFor();
    for (const [label, format] of [
      ['CSV', 'csv'],
      ['JSON Lines', 'jsonl'],
    ]) {
      await button(page, 'Export').click();
      await page.getByLabel(label).check();
      if (format === 'csv') await expectAccessible(page, 'activity-export');
      const [file] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').click()]);
      expect(file.suggestedFilename()).toMatch(new RegExp(`^audit-default-.*\\.${format}$`));
      const text = readFileSync(await file.path(), 'utf8');
      expect(text).toBe(await sluice.succeed(`audit export --agent crafty --format ${format}`));
      expect(text).toContain(format === 'csv' ? ",'=SUM(A1:A9)," : '"=SUM(A1:A9)"');
    }
  });

  test('a check tells an intact log from a forged one, and retention asks before it deletes', async () => {
    const page = await signIn(await open('/w/busy/activity/keeping'));
    await button(page, 'Check the log').click();
    await page.getByText('Record 1 was altered').waitFor();

    await page.goto('/w/default/activity/keeping');
    await button(page, 'Check the log').click();
    await page.getByText('The log is intact').waitFor();
    await page.getByLabel('Delete old records').check();
    await page.getByLabel('Days to keep').fill('30');
    await expectAccessible(page, 'activity-keeping');
    await page.getByLabel('Days to keep').press('Enter');
    await button(page, 'Delete them').waitFor();
    expect(await sluice.owner.run(getAuditRetention, {})).toEqual({ keepSeconds: null });
    await button(page, 'Delete them').click();
    await page.getByText('Records are kept for 30 days.').waitFor();
    expect(await sluice.owner.run(getAuditRetention, {})).toEqual({ keepSeconds: 30 * 86_400 });
  });

  test('an empty log, a filter that matches nothing and a failure each say so', async () => {
    const page = await signIn(await open('/w/quiet/activity'));
    await page.getByText('No call in this period').waitFor();
    await expectAccessible(page, 'activity-empty');
    await button(page, 'Show all time').click();
    await page.getByText('No call yet').waitFor();

    await page.route('**/audit/summary*', (route) => route.abort());
    await page.goto('/w/busy/activity?period=all&tool=nothing');
    await page.getByText('Sluice does not answer').waitFor();
    await page.unrouteAll();
    await button(page, 'Try again').click();
    await button(page, 'Clear the filters').click();
    await shows(page, 'Calls', 5000);
    expect(await page.getByLabel('Tool', { exact: true }).inputValue()).toBe('');
  });

  test('a member gets neither the page nor the figures', async () => {
    const member = await invite(await signInAs(sluice, OWNER.name), 'member');
    await expect(member.run(summarizeAudit, {})).rejects.toMatchObject({ code: 'forbidden' });
    const page = await signIn(await open('/w/default/activity/log'), { name: 'member', password: PASSWORD });
    await heading(page, 'This page is for admins').waitFor();
  });
});
