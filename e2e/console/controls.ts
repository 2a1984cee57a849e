import type { Locator, Page } from 'playwright-core';
import { press } from '../harness/keyboard.ts';

export function rowOf(page: Page, text: string | RegExp): Locator {
  return page.getByRole('listitem').filter({ hasText: text });
}

/** Presses a button of the open dialog, by keyboard. */
export function confirm(page: Page, verb: string): Promise<void> {
  return press(page.getByRole('dialog').getByRole('button', { name: verb, exact: true }));
}
