import { expect, test } from '@jest/globals';
import { button, enter, heading, inChromium } from '../harness/browser.ts';
import { Actor, askingTools, connect, printedSetupLink, remoteSource } from '../harness/index.ts';
import { press, typeInto } from '../harness/keyboard.ts';
import { OWNER } from './sign-in.ts';

const TOKEN = 'the-token-of-the-tracker';

inChromium((sluice, open) => {
  test("a new admin goes from the set-up link to an agent's first call, by keyboard alone", async () => {
    const tracker = await remoteSource({ bearer: TOKEN, tools: askingTools('get_issue', 'delete_issue') });
    const page = await open(await printedSetupLink(sluice));
    const link = (name) => page.getByRole('link', { name });
    await enter(page, OWNER);

    await press(link('Choose a source'));
    await press(link('Remote Server'));
    await typeInto(page.getByLabel('Name', { exact: true }), 'Tracker');
    await typeInto(page.getByLabel('Address'), tracker.url);
    await typeInto(page.getByLabel('Authentication'), 'Bearer');
    await typeInto(page.getByLabel('Token'), TOKEN);
    await page.keyboard.press('Enter');
    await press(button(page, 'Allow 1 read'));
    await page.getByText('1 read allowed').waitFor();

    await press(link('Go to Connected Tools'));
    await press(link('Set up a client'));
    await page.getByText(`${sluice.url}/mcp`).waitFor();
    await press(link('New agent'));
    await heading(page, 'New agent').waitFor();
    await typeInto(page.getByLabel('Name'), 'assistant');
    await page.keyboard.press('Enter');
    await page.getByText('Waiting for its first request').waitFor();

    const client = await connect(new Actor(sluice, await page.locator('code').first().innerText()));
    expect((await client.call('tracker__get_issue', { id: 7 })).structuredContent.input).toEqual({ id: 7 });
    expect((await client.call('tracker__delete_issue', { id: 7 })).isError).toBe(true);
    expect(tracker.calls()).toEqual(['get_issue']);
    await page.getByText('It works').waitFor();
    await link('Approvals 1').waitFor();
    await press(link('Activity'));
    await press(link('Audit log'));
    await page.getByRole('main').getByText('get_issue').first().waitFor();
  });
});
