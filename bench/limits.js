import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { legacyClient, withConnection } from './clients.js';
import { inCases, timed } from './measure.js';
import { megabytesOf } from './processes.js';
import { SCENARIOS } from './scenarios.js';
import { ECHO, SOURCES } from './targets.js';

const MIB = 1024 * 1024;
/** Room for what wraps the part that is sized. */
const MARGIN = 1000;
const HEAP_MB = 512;

/** The reply's text if it is a refusal. */
async function refusalOf({ port, key }, tool, input) {
  const response = await fetch(`http://127.0.0.1:${port}/api/v1/workspaces/default/tools/${tool}/call`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: `{"arguments":${input}}`,
  });
  const text = await response.text();
  return response.ok ? undefined : text;
}

async function failureOf(server, config) {
  const source = await server.api('sources', { slug: `s${Date.now()}`, config });
  return source.connectionStatus === 'connected' ? undefined : JSON.stringify(source);
}

async function firstRefusal(count, atOnce, attempt) {
  const refusals = [];
  for (let made = 0; made < count; made += atOnce)
    refusals.push(...(await Promise.all(Array.from({ length: Math.min(atOnce, count - made) }, attempt))));
  return refusals.find(Boolean);
}

async function dropConfig(server, bytes) {
  const folder = join(server.home, 'workspaces/default/sources', `sized-${bytes}`);
  mkdirSync(folder);
  const config = { type: 'local', enabled: false, local: { path: '/' }, padding: 'x'.repeat(bytes) };
  writeFileSync(join(folder, 'config.json'), JSON.stringify(config));
  for (; ; await sleep(20)) {
    const problem = (await server.api('folder-problems')).items.find(({ faults }) => faults.length > 0);
    if (problem) return JSON.stringify(problem);
    if (await server.api(`sources/sized-${bytes}`).catch(() => false)) return undefined;
  }
}

function describeApi(server, bytes) {
  const openapi = join(server.home, `../${Date.now()}-${process.pid}.json`);
  const operation = (index) => [`/p${index}`, { get: { description: 'x'.repeat(bytes / 1000 - 40) } }];
  const paths = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => operation(index)));
  writeFileSync(openapi, JSON.stringify({ openapi: '3.0.0', paths }).padEnd(bytes));
  const baseUrl = `http://127.0.0.1:${server.port}/healthz`;
  return failureOf(server, { type: 'api', api: { baseUrl, openapi } }).finally(() => rmSync(openapi));
}

/** By variable: the sizes just below and just past its default, and an attempt at a size. */
const LIMITS = {
  SLUICE_MAX_REQUEST_BYTES: [
    [16 * MIB - MARGIN, 16 * MIB + 1],
    (server, bytes) => refusalOf(server, 'echo__echo', `{"text":"","padding":"${'x'.repeat(bytes)}"}`),
  ],
  SLUICE_MAX_RESULT_BYTES: [
    [64 * MIB - MARGIN, 64 * MIB + 1],
    (server, bytes) => refusalOf(server, 'echo__echo', `{"text":"x","times":${bytes}}`),
  ],
  SLUICE_MAX_JSON_DEPTH: [
    [128, 129],
    (server, depth) =>
      refusalOf(server, 'echo__echo', `{"text":"","deep":${'['.repeat(depth - 2)}${']'.repeat(depth - 2)}}`),
  ],
  SLUICE_MAX_TOOLS_PER_SOURCE: [
    [10_000, 10_001],
    (server, count) =>
      failureOf(server, {
        type: 'mcp',
        mcp: { transport: 'stdio', command: process.execPath, args: [ECHO, 'stdio', String(count)] },
      }),
  ],
  SLUICE_MAX_SOURCE_FILE_BYTES: [[MIB - MARGIN, MIB + 1], dropConfig],
  SLUICE_MAX_OPENAPI_BYTES: [[64 * MIB, 64 * MIB + 1], describeApi],
  SLUICE_MAX_LIBRARY_FILE_BYTES: [
    [8 * MIB, 8 * MIB + 1],
    (server, bytes) => {
      const content = ''.padEnd(bytes, '# A heading\n\nSome *words* below it.\n\n');
      return refusalOf(server, 'write_file', JSON.stringify({ library: 'library', path: '/a.md', content }));
    },
  ],
  SLUICE_CALLS_AT_ONCE: [
    [256, 257],
    (server, count) =>
      firstRefusal(count, count, () =>
        refusalOf(server, 'echo__echo', '{"text":"","way":"hang","forMs":2000}'),
      ),
  ],
};

/** Both attempts, with each process's heap capped, while another agent makes one call after another. */
export function measureLimits(targets) {
  const cases = Object.fromEntries(
    Object.entries(LIMITS).map(([variable, limit]) => [variable, [variable, ...limit]]),
  );
  const measure = async (server, [variable, [below, past], attempt]) => {
    await server.api('sources', { slug: 'calm', config: { type: 'mcp', mcp: SOURCES.stdio().mcp } });
    const bystander = await legacyClient({ ...server, prefix: 'calm__' });
    const tester = { ...server, key: (await server.api('keys', { agent: 'tester', role: 'editor' })).key };
    const watch = { running: true, worstMs: 0 };
    const watching = withConnection(server, async (connection) => {
      while (watch.running) {
        const ms = await timed(() => SCENARIOS.legacy.step(bystander, connection, server));
        watch.worstMs = Math.max(watch.worstMs, ms);
        await sleep(5);
      }
    });
    const tried = async (size, isRight) => {
      let refusal;
      const ms = await timed(async () => (refusal = await attempt(tester, size)));
      if (!isRight(refusal)) throw new Error(`at ${size}: ${refusal?.slice(0, 300) ?? 'no refusal'}`);
      return ms;
    };
    try {
      const belowMs = await tried(below, (refusal) => refusal === undefined);
      const pastMs = await tried(past, (refusal) => refusal?.includes(variable));
      return { belowMs, pastMs, worstMs: watch.worstMs, peakMb: megabytesOf(server, 'VmHWM') };
    } finally {
      watch.running = false;
      await watching;
    }
  };
  return inCases(cases, targets, 1, measure, [`--max-old-space-size=${HEAP_MB}`]);
}
