import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanUp, describeWithNats } from '@sluice/testing';
import type { Variables } from './program.ts';
import { type Mode, Sluice } from './sluice.ts';

type Suite = (sluice: Sluice) => void;

/** Runs `suite` against a new Sluice in each mode. Whatever its tests start ends with it. */
export function inBothModes(suite: Suite, env: Variables = {}): void {
  inOneProcess(suite, env);
  describeWithNats('split over NATS', suiteIn('split', suite, env));
}

/** For what the bus has no part in. */
export function inOneProcess(suite: Suite, env: Variables = {}): void {
  describe('in one process', suiteIn('embedded', suite, env));
}

function suiteIn(mode: Mode, suite: Suite, env: Variables): () => void {
  return () => {
    const sluice = new Sluice(mode, env);
    beforeAll(() => sluice.start());
    afterAll(cleanUp);
    suite(sluice);
    test('nothing unforeseen was logged', () => {
      expect(sluice.printed.match(/^.*(unexpected error|unhandled rejection|\(node:\d+\)).*$/gm)).toBeNull();
    });
  };
}
