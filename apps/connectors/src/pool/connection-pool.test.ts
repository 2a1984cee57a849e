import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseJson, stringifyJson } from '@sluice/contracts';
import { eventually, isRunning } from '@sluice/testing';
import { openPool } from '../../fixtures/harness.ts';

const fixture = (name) => fileURLToPath(new URL(`../../fixtures/${name}`, import.meta.url));
const TOKEN = 'tok-7f3a9c';
let harness;

afterEach(() => harness.close());

async function local({ habit = 'plain', args = [], limits, ...config } = {}) {
  harness = await openPool(limits);
  const startsFile = join(harness.home, randomUUID());
  const mcp = {
    transport: 'stdio',
    command: process.execPath,
    args: [fixture('odd-server.js'), habit, startsFile, ...args],
    env: { TOKEN: '${secret:TOKEN}' },
  };
  const source = harness.add(mcp, { secrets: { TOKEN }, ...config });
  return {
    ...source,
    starts: () => readFileSync(startsFile, 'utf8').trim().split('\n').map(Number),
    pid: async (personId) => (await source.call('about', { personId })).result.pid,
  };
}

test('concurrent first calls and probes start one process, and a warm call sends no message', async () => {
  const source = await local();
  await Promise.all([source.probe(), source.probe(), ...Array.from({ length: 20 }, () => source.pid())]);
  expect(source.starts()).toHaveLength(1);
  const before = harness.sent.length;
  await source.pid();
  expect(harness.sent).toHaveLength(before);
});

test('big integers and unknown fields pass in both directions', async () => {
  const source = await local();
  const { result } = await source.call('echo', { arguments: parseJson('{"id":9007199254740993}') });
  expect(stringifyJson(result.got.params.arguments)).toBe('{"id":9007199254740993}');
  expect(result.content).toEqual([{ type: 'new', extra: 1 }]);
});

test("a source's error arrives unchanged but for its secrets", async () => {
  const source = await local();
  expect(await source.call('fail')).toEqual({
    error: { code: -32002, message: 'bad [secret]', data: { uri: 'a', n: 1 } },
  });
});

test('noise, a byte order mark, CRLF, text ids and extra keys do no harm', async () => {
  const source = await local({ habit: 'sloppy' });
  expect(await source.pid()).toBe(source.starts()[0]);
});

test('a server of the newer era alone is listed and called', async () => {
  harness = await openPool();
  const source = harness.add({
    transport: 'stdio',
    command: process.execPath,
    args: [fixture('modern-server.js')],
  });
  expect((await source.probe()).listing.server.protocolVersion).toBe('2026-07-28');
  expect(await source.call('hello')).toEqual({ result: { content: [{ type: 'text', text: 'hi' }] } });
});

test("a process gets its own variables, none of Sluice's, and no shell", async () => {
  const source = await local({ args: ['$HOME; echo *'] });
  process.env.SLUICE_ROOT_KEY = 'root';
  const { result } = await source.call('about').finally(() => delete process.env.SLUICE_ROOT_KEY);
  expect(result.args).toEqual(['$HOME; echo *']);
  expect(result.env).toMatchObject({ TOKEN, PATH: process.env.PATH });
  expect(result.env).not.toHaveProperty('SLUICE_ROOT_KEY');
});

test.each([
  [false, 2],
  [true, 1],
])('with shared %s, two people use %i processes', async (shared, count) => {
  const source = await local({ shared });
  expect(new Set([await source.pid('ann'), await source.pid('bo'), await source.pid('ann')]).size).toBe(
    count,
  );
});

test.each([
  [false, 'outcome_unknown'],
  [true, 'source_unavailable'],
])(
  'a crash in a call (repeatable: %s) is %s, is reported, and the next call works',
  async (repeatable, code) => {
    const source = await local();
    await expect(source.call('crash', { repeatable })).rejects.toMatchObject({
      code,
      message: expect.stringContaining('exited with code 3'),
    });
    expect(source.reports().at(-1)).toMatchObject({
      status: 'failed',
      stderrTail: 'out of luck with [secret]',
    });
    expect(await source.pid()).toBe(source.starts()[1]);
    expect(source.statuses()).toEqual(['connected', 'failed', 'connected']);
    expect(source.reports().at(-1).listing).toBeUndefined();
  },
);

test('a process that keeps crashing is started ever less often, but a probe always tries', async () => {
  const source = await local({ habit: 'crashes' });
  for (let call = 0; call < 5; call++) await source.call('about').catch(() => {});
  await expect(source.call('about')).rejects.toThrow('its next start is in');
  expect(source.starts()).toHaveLength(5);
  expect((await source.probe()).diagnosis.cause).toBe('exit');
  expect(source.starts()).toHaveLength(6);
  expect(source.statuses()).toEqual(['failed']);
});

test('a process that hangs at start is ended, and its stderr is shown', async () => {
  const source = await local({ habit: 'hangs', startupTimeoutMs: 2000 });
  expect(await source.probe()).toMatchObject({
    diagnosis: { cause: 'timeout' },
    stderrTail: 'waiting for a sign-in',
  });
  expect(source.starts().filter(isRunning)).toEqual([]);
});

test('a missing command is named to people and not to agents', async () => {
  harness = await openPool();
  const source = harness.add({ transport: 'stdio', command: 'no-such-program' });
  const error = await source.call('about').catch((thrown) => thrown);
  expect(error.code).toBe('source_unavailable');
  expect(error.message).not.toContain('no-such-program');
  expect(source.reports()[0].diagnosis.detail).toBe('Command not found: no-such-program');
});

test('an oversized result fails alone', async () => {
  const source = await local({ limits: { SLUICE_MAX_RESULT_BYTES: '200000' } });
  const [big, fits] = await Promise.allSettled(
    [300_000, 150_000].map((bytes) => source.call('big', { arguments: { bytes } })),
  );
  expect(big.reason).toMatchObject({
    code: 'result_too_large',
    message: expect.stringContaining('SLUICE_MAX_RESULT_BYTES'),
  });
  expect(fits.value.result.text).toHaveLength(150_000);
  expect(source.starts()).toHaveLength(1);
});

test('a timeout or a cancellation reaches the source, and is no failure of it', async () => {
  const source = await local({ toolTimeoutMs: 1000 });
  await expect(source.call('wait', { repeatable: true })).rejects.toMatchObject({ code: 'timeout' });
  const cancelled = (repeatable) => source.call('wait', { repeatable, signal: AbortSignal.timeout(20) });
  await expect(cancelled(true)).rejects.toMatchObject({ code: 'cancelled' });
  await expect(cancelled(false)).rejects.toMatchObject({ code: 'outcome_unknown' });
  await expect(source.call('wait', { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'cancelled',
  });
  expect((await source.call('cancelled')).result.count).toBe(3);
  expect(source.statuses()).toEqual(['connected']);
});

test("progress reaches its own caller, and a caller's token never reaches the source", async () => {
  const source = await local();
  const updates = [];
  await source.call('progress', { update: (update) => updates.push(update) });
  expect(updates).toEqual([{ method: 'notifications/progress', params: { progress: 1 } }]);
  expect(await source.call('progress', { _meta: { progressToken: 2 } })).toEqual({ result: { token: null } });
});

test('changed tools are reported', async () => {
  const source = await local();
  await source.call('grow');
  await eventually(() => expect(source.reports()).toHaveLength(2));
  expect(source.reports()[1].listing.tools.at(-1).name).toBe('more');
});

test('an idle process is stopped without a report', async () => {
  const source = await local({ limits: { SLUICE_IDLE_MS: '100' } });
  const pid = await source.pid();
  await eventually(() => expect(isRunning(pid)).toBe(false));
  expect(await source.pid()).not.toBe(pid);
  expect(source.statuses()).toEqual(['connected']);
});

test('at the process limit the longest idle gives way, and a busy one never does', async () => {
  const source = await local({ limits: { SLUICE_MAX_LOCAL_PROCESSES: '2' } });
  const [ann, bo] = [await source.pid('ann'), await source.pid('bo'), await source.pid('ann')];
  await source.pid('cy');
  expect([ann, bo].map(isRunning)).toEqual([true, false]);
  for (const personId of ['ann', 'cy']) source.call('wait', { personId }).catch(() => {});
  await expect(source.pid('bo')).rejects.toThrow('SLUICE_MAX_LOCAL_PROCESSES');
  expect(source.statuses()).toEqual(['connected']);
});

test('a newer version, a retirement and a shutdown each end the process', async () => {
  const source = await local();
  await source.pid();
  source.source.version = 2;
  const second = await source.pid();
  await harness.pool.retire({ ...source.source, version: 1 });
  expect(source.starts().filter(isRunning)).toEqual([second]);
  await harness.pool.retire(source.source);
  expect(isRunning(second)).toBe(false);
  await source.pid();
  await harness.pool.onApplicationShutdown();
  expect(source.starts().filter(isRunning)).toEqual([]);
  expect(source.statuses()).not.toContain('failed');
});
