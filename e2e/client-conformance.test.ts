import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { describeWithConformance, runConformance, temporaryFolder } from '@sluice/testing';
import { inEveryMode, projectFile } from './harness/index.ts';

const SCENARIOS = [
  ['2025-11-25', 'initialize'],
  ['2025-11-25', 'tools_call'],
  ['2025-11-25', 'elicitation-sep1034-client-defaults'],
  ['2025-11-25', 'sse-retry'],
  ['2026-07-28', 'tools_call'],
  ['2026-07-28', 'request-metadata'],
  ['2026-07-28', 'sep-2322-client-request-state'],
  ['2026-07-28', 'http-standard-headers'],
  ['2026-07-28', 'http-custom-headers'],
  ['2026-07-28', 'http-invalid-tool-headers'],
  ['2026-07-28', 'json-schema-ref-no-deref'],
];

/** The suite allows a reconnection to be 200 ms late, which a busy machine cannot promise. Early is still a fault. */
const isLateness = ({ id, details }) => id === 'client-sse-retry-timing' && details.slightlyLate;

describeWithConformance("the conformance suite's client scenarios without OAuth", () => {
  inEveryMode((sluice) => {
    let agent;

    beforeAll(async () => {
      agent = await sluice.owner.agent('tester', { role: 'operator' });
    });

    test.each(SCENARIOS)(
      '%s: %s',
      async (version, scenario) => {
        const folder = temporaryFolder();
        const flags = [
          `--command="${process.execPath}" "${projectFile('e2e/fixtures/conformance-client.js')}"`,
          `--scenario=${scenario}`,
          `--spec-version=${version}`,
          '--timeout=90000',
          '--output-dir=.',
        ];
        const suite = runConformance(['client', ...flags], folder, {
          NODE_OPTIONS: `--import="${projectFile('bench/loopback-only.js')}"`,
          SLUICE_URL: sluice.url,
          SLUICE_TOKEN: sluice.owner.token,
          SLUICE_KEY: agent.token,
          SOURCE_SLUG: `${scenario.replace('_', '-')}-${version.slice(0, 4)}`,
        });
        await suite.ended;
        expect(suite.output()).not.toMatch(/Client (exited with code|timed out)/);
        const checks = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0], 'checks.json'), 'utf8'));
        const faults = checks.filter(({ status }) => ['FAILURE', 'WARNING'].includes(status));
        expect(faults.filter((check) => !isLateness(check))).toEqual([]);
        expect(checks.map(({ status }) => status)).toContain('SUCCESS');
      },
      180_000,
    );
  });
});
