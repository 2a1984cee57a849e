import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { describeNeeding, findProgram } from '@sluice/testing';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { inOneProcess } from './modes.ts';
import type { Sluice } from './sluice.ts';

const CHROMIUM = process.env.CHROMIUM
  ? findProgram(process.env.CHROMIUM)
  : findProgram('chromium', 'chromium-browser', 'google-chrome');

const describeWithChromium = describeNeeding(
  CHROMIUM,
  'Chromium. Install it: apt install chromium, or set CHROMIUM to the path of a Chromium or Chrome',
);

export const PHONE: BrowserContextOptions = {
  viewport: { width: 390, height: 664 },
  isMobile: true,
  hasTouch: true,
};

export const HTML = '<img src=x onerror=alert(1)><script>alert(2)</script>';

const fixtureOrigins = new Set<string>();

/** For a server of the test's own, such as a client's redirect address. */
export function letBrowserVisit(origin: string): void {
  fixtureOrigins.add(origin);
}

/** Opens a path or link in a browser profile of its own. */
type Open = (link: string, options?: BrowserContextOptions) => Promise<Page>;

/**
 * A Sluice with a browser, in one process unless `inModes` says otherwise. Any test fails whose pages break
 * the content security policy, throw, open a script's dialog or ask another host for anything.
 */
export function inChromium(
  suite: (sluice: Sluice, open: Open) => void,
  inModes: typeof inOneProcess = inOneProcess,
): void {
  describeWithChromium('in Chromium', () => {
    const faults: string[] = [];
    let browser: Browser;
    beforeAll(async () => {
      browser = await chromium.launch({
        executablePath: CHROMIUM,
        args: ['--disable-gpu', '--disable-quic'],
      });
    });
    afterEach(async () => {
      await Promise.all(browser.contexts().map((context) => context.close()));
      expect(faults.splice(0)).toEqual([]);
    });
    afterAll(() => browser.close());
    inModes((sluice) =>
      suite(sluice, async (link, options) => {
        const page = await browser.newPage({ baseURL: sluice.url, reducedMotion: 'reduce', ...options });
        await watch(page, sluice.url, faults);
        await page.goto(link);
        return page;
      }),
    );
  });
}

async function watch(page: Page, origin: string, faults: string[]): Promise<void> {
  page.on('pageerror', (error) => faults.push(`thrown: ${error.message}`));
  page.on('request', (request) => {
    const asked = new URL(request.url()).origin;
    if (asked !== origin && !fixtureOrigins.has(asked)) faults.push(`request: ${request.url()}`);
  });
  page.on('dialog', (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.exposeFunction('reportViolation', (what: string) => faults.push(`violation: ${what}`));
  await page.addInitScript(
    "addEventListener('securitypolicyviolation', (e) => reportViolation(`${e.violatedDirective} ${e.blockedURI}`))",
  );
}

export interface Credentials {
  name: string;
  password: string;
}

/** Fills in a name and password, by keyboard alone. */
export async function enter(page: Page, { name, password }: Credentials): Promise<void> {
  await page.getByLabel('Name').and(page.locator(':focus')).waitFor();
  await page.keyboard.insertText(name);
  await page.keyboard.press('Tab');
  await page.keyboard.insertText(password);
  await page.keyboard.press('Enter');
}

export function button(page: Page, name: string | RegExp): ReturnType<Page['getByRole']> {
  return page.getByRole('button', { name, exact: true });
}

export function heading(page: Page, name: string): ReturnType<Page['getByRole']> {
  return page.getByRole('heading', { name, exact: true });
}
