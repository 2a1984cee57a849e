import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { cleanUp, describeWithNats, describeWithPostgres } from '@sluice/testing';
import type { Variables } from './program.ts';
import { type Mode, Sluice } from './sluice.ts';
import type { Replicas } from './team/team.ts';

const MAX_START_MS = 180_000;

type Suite = (sluice: Sluice) => void;

/** Runs `suite` against a new Sluice in one process, and as a team. Whatever its tests start ends with it. */
export function inBothModes(suite: Suite, env: Variables = {}, replicas?: Replicas): void {
  inOneProcess(suite, env);
  asTeam(suite, env, replicas);
}

/** For the core suites, which also run under --split. */
export function inEveryMode(suite: Suite, env: Variables = {}, replicas?: Replicas): void {
  inOneProcessAndSplit(suite, env);
  asTeam(suite, env, replicas);
}

/** For what only one command for all services has. */
export function inOneProcessAndSplit(suite: Suite, env: Variables = {}): void {
  inOneProcess(suite, env);
  describeWithNats('split over NATS', suiteIn('split', suite, env));
}

/** Against replicas on NATS and PostgreSQL, which `sluice.team` can stop and start. */
export function asTeam(suite: Suite, env: Variables = {}, replicas?: Replicas): void {
  describeWithNats('as a team', () =>
    describeWithPostgres('on PostgreSQL', suiteIn('team', suite, env, replicas)),
  );
}

/** For what the bus has no part in. */
export function inOneProcess(suite: Suite, env: Variables = {}): void {
  describe('in one process', suiteIn('embedded', suite, env));
}

function suiteIn(mode: Mode, suite: Suite, env: Variables, replicas?: Replicas): () => void {
  return () => {
    const sluice = new Sluice(mode, env, replicas);
    beforeAll(() => sluice.start(), MAX_START_MS);
    afterAll(cleanUp);
    suite(sluice);
    test('nothing unforeseen was logged', () => {
      expect(
        sluice.printed.match(/^.*(unexpected error|unhandled rejection|NATS reports|\(node:\d+\)).*$/gm),
      ).toBeNull();
    });
  };
}
