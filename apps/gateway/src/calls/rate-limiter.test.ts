import { afterEach, beforeEach, expect, jest, test } from '@jest/globals';
import { Settings } from '@sluice/runtime';
import fc from 'fast-check';
import { RateLimiter } from './rate-limiter.ts';

const agent = (id) => ({ agent: { id }, person: { id: 'person' } });
const limiterWith = (env, others = 0) =>
  new RateLimiter(new Settings({ host: '127.0.0.1', port: 0 }, env), { count: others });

/** Gateways whose urgent reports reach each other at once. No periodic one is ever sent. */
function gatewaysWith(env, count) {
  const gateways = Array.from({ length: count }, () => limiterWith(env, count - 1));
  const reports = [];
  let delivered = 0;
  gateways.forEach((gateway, from) => (gateway.onUrgent = (report) => reports.push({ from, report })));
  function deliver() {
    for (; delivered < reports.length; delivered++) {
      const { from, report } = reports[delivered];
      gateways.forEach((gateway, to) => to !== from && gateway.hear(String(from), [report], false));
    }
  }
  function admit(at) {
    deliver();
    try {
      return gateways[at % count].admit(agent('a'));
    } catch {
      return undefined;
    }
  }
  return { gateways, reports, admit };
}

beforeEach(() => void jest.useFakeTimers());
afterEach(() => void jest.useRealTimers());

test('a call stops counting a minute after it was made, and the refusal says when that is', () => {
  const limiter = limiterWith({ SLUICE_CALLS_PER_MINUTE: '2' });
  limiter.admit(agent('a')).end();
  jest.advanceTimersByTime(40_000);
  limiter.admit(agent('a')).end();
  expect(() => limiter.admit(agent('a'))).toThrow('2 (SLUICE_CALLS_PER_MINUTE). Try again in 20 s');
  limiter.admit(agent('b')).end();

  jest.advanceTimersByTime(20_000);
  limiter.admit(agent('a')).end();
  expect(() => limiter.admit(agent('a'))).toThrow('Try again in 40 s');
});

test('a running call holds its place however long it takes', () => {
  const limiter = limiterWith({ SLUICE_CALLS_AT_ONCE: '1' });
  const running = limiter.admit(agent('a'));
  jest.advanceTimersByTime(600_000);
  expect(() => limiter.admit(agent('a'))).toThrow('SLUICE_CALLS_AT_ONCE');
  running.end();
  expect(() => limiter.admit(agent('a'))).not.toThrow();
});

test('several gateways admit exactly what one would, wherever the calls land', () => {
  const step = fc.record({ at: fc.nat(3), ends: fc.option(fc.nat(), { freq: 2 }) });
  const limit = fc.integer({ min: 1, max: 60 });
  const steps = fc.array(step, { minLength: 100, maxLength: 200 });
  const agree = fc.property(
    fc.integer({ min: 2, max: 4 }),
    limit,
    limit,
    steps,
    (count, aMinute, atOnce, all) => {
      const env = { SLUICE_CALLS_PER_MINUTE: String(2 * aMinute), SLUICE_CALLS_AT_ONCE: String(atOnce) };
      const { admit } = gatewaysWith(env, count);
      const running = [];
      let admitted = 0;
      for (const { at, ends } of all) {
        if (ends !== null) running.splice(ends % running.length, 1)[0]?.end();
        const hasRoom = admitted < 2 * aMinute && running.length < atOnce;
        const usage = admit(at);
        expect(!!usage).toBe(hasRoom);
        if (!usage) continue;
        admitted++;
        running.push(usage);
      }
    },
  );
  fc.assert(agree, { seed: 7420, numRuns: 40 });
});

test('far from its limits, an agent causes no report', () => {
  const { admit, reports } = gatewaysWith({}, 2);
  for (let round = 0; round < 50; round++) {
    for (const usage of Array.from({ length: 64 }, (_, at) => admit(at))) usage.end();
  }
  expect(reports).toEqual([]);
});

test('the calls at a gateway that has gone stop running, and still count for their minute', () => {
  const { gateways, admit } = gatewaysWith({ SLUICE_CALLS_AT_ONCE: '1', SLUICE_CALLS_PER_MINUTE: '2' }, 2);
  admit(0);
  expect(admit(1)).toBeUndefined();
  gateways[1].hear('0', [], true);
  admit(1).end();
  expect(() => gateways[1].admit(agent('a'))).toThrow('SLUICE_CALLS_PER_MINUTE');
});
