import { setTimeout as sleep } from 'node:timers/promises';

/**
 * Repeats `check` until it stops throwing. Only the error of a check that began after the time was up stands: one
 * that began earlier and stalled says nothing about the present.
 */
export async function eventually<Value>(
  check: () => Value | Promise<Value>,
  timeoutMs: number = 15_000,
): Promise<Value> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const isLast = performance.now() > deadline;
    try {
      return await check();
    } catch (error) {
      if (isLast) throw error;
      await sleep(25);
    }
  }
}
