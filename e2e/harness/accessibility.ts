import { join } from 'node:path';
import { expect } from '@jest/globals';
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { PHONE } from './browser.ts';

const DESKTOP = { width: 1280, height: 800 };
const LOOKS = [
  { look: 'light', colorScheme: 'light', size: DESKTOP },
  { look: 'dark', colorScheme: 'dark', size: DESKTOP },
  { look: 'narrow', colorScheme: 'light', size: PHONE.viewport! },
] as const;

/**
 * Colours and sizes have arrived where they were going. A spinner never does, and is not waited for.
 * It polls, since Chromium never resolves `finished` for a transition inside a closed `<details>`.
 */
const SETTLE = `(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const isUnderWay = (each) => each.playState === 'running' && each.effect.getTiming().iterations !== Infinity;
  await frame();
  do await frame();
  while (document.getAnimations().some((each) => isUnderWay(each) && each.effect.target.checkVisibility()));
})()`;

/**
 * Checks the page as it stands, in light, in dark and at a phone's width: axe-core finds nothing serious or
 * critical, and nothing scrolls sideways. Wait for the page's data first.
 * With SCREENSHOTS set to a folder, each look is also saved there as `NAME-LOOK.png`.
 */
export async function expectAccessible(page: Page, name: string): Promise<void> {
  const before = page.viewportSize()!;
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  const faults: string[] = [];
  for (const { look, colorScheme, size } of LOOKS) {
    await page.setViewportSize(size);
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor({ state: 'attached' });
    await page.evaluate(SETTLE);
    const found = [...(await violations(page, look === 'dark')), ...(await overflow(page, size.width))];
    faults.push(...found.map((fault) => `${name}, ${look}: ${fault}`));
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${look}.png`), fullPage: true });
  }
  await page.setViewportSize(before);
  expect(faults).toEqual([]);
}

async function violations(page: Page, onlyColoursChanged: boolean): Promise<string[]> {
  const options: axe.RunOptions = {
    preload: false,
    resultTypes: ['violations'],
    ...(onlyColoursChanged && { runOnly: ['color-contrast', 'link-in-text-block'] }),
  };
  const found = await page.evaluate<axe.Result[]>(
    `axe.run(${JSON.stringify(options)}).then(({ violations }) => violations)`,
  );
  return found
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

async function overflow(page: Page, width: number): Promise<string[]> {
  const drawn = await page.evaluate<number>('document.documentElement.scrollWidth');
  return drawn > width ? [`the page is ${drawn} px wide in a window of ${width} px`] : [];
}
