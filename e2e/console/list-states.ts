import type { Page } from 'playwright-core';
import { button } from '../harness/browser.ts';

/** Opens `path` while the read at `api` first hangs and then fails, and sees the page say each, then recover. */
export async function expectEachState(page: Page, path: string, api: string, loaded: string): Promise<void> {
  const isRead = ({ pathname }: URL): boolean => pathname.startsWith('/api/') && pathname.endsWith(api);
  let fail!: () => void;
  const failing = new Promise<void>((resolve) => (fail = resolve));
  await page.route(isRead, (route) => failing.then(() => route.abort()));
  await Promise.all([page.waitForRequest((request) => isRead(new URL(request.url()))), page.goto(path)]);
  await page.getByRole('status').filter({ hasText: 'Loading' }).first().waitFor();
  fail();
  await page.getByRole('alert').filter({ hasText: 'Sluice does not answer' }).waitFor();
  await button(page, 'Try again').focus();
  await page.unroute(isRead);
  await page.keyboard.press('Enter');
  await page.getByRole('main').getByText(loaded).waitFor();
}
