import { readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import { expect, test } from '@jest/globals';
import {
  describeWithConformance,
  listenOnLoopback,
  onCleanUp,
  runConformance,
  temporaryFolder,
} from '@sluice/testing';
import { conformanceOffer } from './fixtures/conformance-offer.js';
import { inEveryMode, projectFile } from './harness/index.ts';
import { remoteOffer } from './harness/protocol-sources.ts';

/** This scenario allows an answer only half a second, which a busy machine can miss. */
const TIMED = 'server-stateless';
const TIMED_ATTEMPTS = 5;

/** The suite sends no credential. Only the relay's own address is rewritten, so a foreign one reaches Sluice. */
async function relayAddingKey({ server, token }) {
  const relay = createServer((request, response) => {
    const headers = { ...request.headers, authorization: `Bearer ${token}` };
    if (headers.origin === url) headers.origin = server.url;
    const onward = forward(
      server.url + request.url,
      { method: request.method, headers, agent: false },
      (reply) => {
        response.writeHead(reply.statusCode, reply.headers).flushHeaders();
        reply.pipe(response);
      },
    );
    onward.on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(relay)}`;
  onCleanUp(() => relay.close().closeAllConnections());
  return url;
}

function requiredFor(revision) {
  const file = projectFile(`node_modules/@modelcontextprotocol/conformance/requirements/${revision}.yaml`);
  return /^server:\n((?: {2}- .+\n)+)/m.exec(readFileSync(file, 'utf8'))[1].match(/(?<=- ).+/g);
}

async function run(url, ...flags) {
  const suite = runConformance(['server', `--url=${url}`, ...flags], temporaryFolder());
  return { code: await suite.ended, output: suite.output() };
}

describeWithConformance("the conformance suite's server scenarios, through /mcp/<slug>", () => {
  inEveryMode((sluice) => {
    test.each([
      ['2026-07-28', 37, 'modern', ['http-header-validation', 'http-custom-header-server-validation']],
      ['2025-11-25', 30, 'legacy', []],
    ])(
      '%s: all %d that are required pass',
      async (revision, count, era, optional) => {
        await sluice.owner.add(era, await remoteOffer(era, conformanceOffer()), { followChanges: true });
        const agent = await sluice.owner.agent(`${era}-suite`, { role: 'operator' });
        const url = `${await relayAddingKey(agent)}/mcp/${era}`;
        const required = requiredFor(revision);
        expect(required).toHaveLength(count);

        const { output } = await run(url, `--requirements=${revision}`);
        const passed = new Set(output.match(/(?<=^✓ )\S+(?=: [1-9]\d* passed, 0 failed)/gm));
        const alone = (name) => run(url, `--scenario=${name}`, `--spec-version=${revision}`);
        for (let made = 1; required.includes(TIMED) && !passed.has(TIMED) && made < TIMED_ATTEMPTS; made++) {
          if (/^Passed: [1-9]\d*\/\d+, 0 failed/m.test((await alone(TIMED)).output)) passed.add(TIMED);
        }

        const failures = {};
        for (const name of [...required, ...optional].filter((each) => !passed.has(each)))
          failures[name] =
            (await alone(name)).output.match(/^ +Error: .*/gm) ?? 'It failed only among the others.';
        expect(failures).toEqual({});
      },
      300_000,
    );
  });
});
