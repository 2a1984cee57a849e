import type { Locator } from 'playwright-core';

const MAX_TAB_STOPS = 100;

/** Presses Tab until `target` has the focus, and fails if it never gets it. */
async function tabTo(target: Locator): Promise<void> {
  await target.waitFor();
  const focused = target.and(target.page().locator(':focus'));
  for (let stops = 0; stops < MAX_TAB_STOPS; stops++) {
    if ((await focused.count()) > 0) return;
    await target.page().keyboard.press('Tab');
  }
  throw new Error(`Tab never reaches ${String(target)}`);
}

/** Reaches a control by Tab alone, and presses a key on it. */
export async function press(target: Locator, key: string = 'Enter'): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.press(key);
}

/** Reaches a field by Tab alone, and types. In a list of options, that picks one. */
export async function typeInto(target: Locator, text: string): Promise<void> {
  await tabTo(target);
  await target.page().keyboard.type(text);
}
