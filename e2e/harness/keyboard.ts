import type { Locator } from 'playwright-core';

/** Bounded by time, since a dialog that is still saving keeps Tab to itself for any number of stops. */
const MAX_SEARCH_MS = 30_000;
/** A page or a dialog takes the focus just after it is drawn. */
const AFTER_NEXT_FRAME = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';

/** Presses Tab until `target` has the focus, and fails if it never gets it. */
async function tabTo(target: Locator): Promise<void> {
  const page = target.page();
  await target.waitFor();
  await page.evaluate(AFTER_NEXT_FRAME);
  const focused = target.and(page.locator(':focus:not(:disabled)'));
  const deadline = performance.now() + MAX_SEARCH_MS;
  while ((await focused.count()) === 0) {
    if (performance.now() > deadline) throw new Error(`Tab never reaches ${String(target)}`);
    await page.keyboard.press('Tab');
  }
}

/** Reaches a control by Tab alone, and presses a key on it. */
export async function press(target: Locator, key: string = 'Enter'): Promise<void> {
  await tabTo(target);
  await target.press(key);
}

/** Reaches a field by Tab alone, and types. In a list of options, that picks one. */
export async function typeInto(target: Locator, text: string): Promise<void> {
  await tabTo(target);
  await target.pressSequentially(text);
}
