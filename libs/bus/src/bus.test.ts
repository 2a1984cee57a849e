import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { ExactNumber, SluiceError } from '@sluice/contracts';
import { log } from '@sluice/runtime';
import { cleanUp, describeWithNats, eventually } from '@sluice/testing';
import fc from 'fast-check';
import {
  aborted,
  joinAs,
  MAX_PAYLOAD,
  notice,
  run,
  runInVault,
  startBroker,
  startService,
} from '../fixtures/services.ts';
import { InProcessTransport, NoResponders } from './index.ts';

/** Texts whose JSON ends on either side of a chunk's edge, in characters of every UTF-8 width. */
const awkwardText = fc
  .tuple(fc.nat(5), fc.integer({ min: -90, max: 10 }), fc.string({ unit: 'binary', minLength: 1 }))
  .map(([chunks, offset, unit]) => {
    const bytes = Math.max(0, chunks * MAX_PAYLOAD + offset);
    const unitBytes = Buffer.byteLength(JSON.stringify(unit)) - 2;
    return unit.repeat(Math.floor(bytes / unitBytes)) + '@'.repeat(bytes % unitBytes);
  });

function behavesAsABus(createTransport) {
  let transport, bus, connectors, answer;

  beforeAll(async () => {
    log.level = 'silent';
    transport = await createTransport();
    connectors = await startService(transport, 'connectors', (input, context) => answer(input, context));
    bus = await joinAs(transport, 'gateway');
  });
  beforeEach(() => {
    answer = (input) => input;
  });
  afterAll(cleanUp);

  test.each([[{ a: [1, 'é', null] }], [0], [false], [''], ['@{}'], [null]])(
    '%j comes back',
    async (value) => {
      expect(await bus.request(run, value)).toEqual(value);
    },
  );

  test('a request to an address reaches only a replica that answers at it', async () => {
    expect(await bus.request(run, 1, { to: connectors.instance })).toBe(1);
    expect(await bus.request(run, 2, { to: 'east' })).toBe(2);
    await expect(bus.request(run, 3, { to: 'west', once: true })).rejects.toBeInstanceOf(NoResponders);
  });

  test('a handler that returns nothing answers null', async () => {
    answer = () => {};
    expect(await bus.request(run, 1)).toBeNull();
  });

  test('a 64-bit integer keeps its digits', async () => {
    const { id } = await bus.request(run, { id: new ExactNumber('9007199254740993') });
    expect(id).toStrictEqual(new ExactNumber('9007199254740993'));
  });

  test('each request gets its own reply, whatever their order', async () => {
    answer = (delayMs) => sleep(delayMs, delayMs);
    const delays = Array.from({ length: 50 }, (_, index) => 50 - index);
    expect(await Promise.all(delays.map((delayMs) => bus.request(run, delayMs)))).toEqual(delays);
  });

  test('a refusal arrives with its code, message and details', async () => {
    answer = () => {
      throw new SluiceError('rate_limited', 'Slow down.', { retryAfter: 3 });
    };
    const error = await bus.request(run, null).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SluiceError);
    expect(error).toMatchObject({ code: 'rate_limited', message: 'Slow down.', extra: { retryAfter: 3 } });
  });

  test('an unforeseen error stays in the service', async () => {
    answer = () => Promise.reject(new Error('hunter2'));
    const error = await bus.request(run, null).catch((thrown) => thrown);
    expect(error.code).toBe('internal');
    expect(JSON.stringify(error.toFailure())).not.toContain('hunter2');
  });

  test('a service cannot send a message that its contract does not give it', async () => {
    let calls = 0;
    answer = () => ++calls;
    const auth = await joinAs(transport, 'auth');
    await expect(auth.request(run, null)).rejects.toThrow('auth may not send run');
    expect(await bus.request(run, null)).toBe(1);
  });

  test('the handler learns how long the caller waits', async () => {
    answer = (_input, { deadline }) => deadline - performance.now();
    const remainingMs = await bus.request(run, null, { timeoutMs: 500_000 });
    expect(remainingMs).toBeGreaterThan(450_000);
    expect(remainingMs).toBeLessThanOrEqual(500_000);
  });

  test('a request that is not answered in time fails, and is not sent again', async () => {
    let calls = 0;
    answer = () => (++calls === 1 ? new Promise(() => {}) : calls);
    await expect(bus.request(run, null, { timeoutMs: 200 })).rejects.toMatchObject({ code: 'timeout' });
    expect(await bus.request(run, null)).toBe(2);
  });

  test('cancelling reaches that one handler, whose answer still comes back', async () => {
    const signals = [];
    answer = async (name, { signal }) => {
      signals.push(signal);
      await aborted(signal);
      return `${name} stopped`;
    };
    const [first, second] = [new AbortController(), new AbortController()];
    const replies = [first, second].map(({ signal }, index) => bus.request(run, index, { signal }));
    await eventually(() => expect(signals).toHaveLength(2));

    first.abort();
    expect(await replies[0]).toBe('0 stopped');
    expect(signals[1].aborted).toBe(false);
    second.abort();
    expect(await replies[1]).toBe('1 stopped');
  });

  test.each([1, 10 * MAX_PAYLOAD])(
    'a request of %i bytes can be cancelled before it leaves',
    async (size) => {
      answer = async (_input, { signal }) => (await aborted(signal)) && 'stopped';
      expect(await bus.request(run, 'x'.repeat(size), { signal: AbortSignal.abort() })).toBe('stopped');
    },
  );

  test('updates arrive in order, before the reply and never after it', async () => {
    let sendUpdate;
    answer = (_input, { update }) => {
      sendUpdate = update;
      for (const step of [1, 2, 3]) update({ step });
      return 'done';
    };
    const seen = [];
    seen.push(await bus.request(run, null, { onUpdate: ({ step }) => seen.push(step) }));
    sendUpdate({ step: 4 });
    answer = () => null;
    await bus.request(run, null);
    expect(seen).toEqual([1, 2, 3, 'done']);
  });

  test('an update too large for one message keeps its place', async () => {
    const updates = ['a'.repeat(5 * MAX_PAYLOAD), 'b'];
    answer = (_input, { update }) => updates.forEach(update);
    const seen = [];
    await bus.request(run, null, { onUpdate: (text) => seen.push(text) });
    expect(seen).toEqual(updates);
  });

  test('a handler is not asked for updates that nobody wants', async () => {
    answer = (_input, { update }) => typeof update;
    expect(await bus.request(run, null)).toBe('undefined');
  });

  test('a service that is not running is told apart from a slow one', async () => {
    const message = expect.stringContaining('vault');
    await expect(bus.request(runInVault, null)).rejects.toMatchObject({
      code: 'service_unavailable',
      message,
    });
  });

  test('a request reaches a service that is just coming up, once', async () => {
    let calls = 0;
    const reply = bus.request(runInVault, null);
    const vault = await startService(transport, 'vault', () => ++calls);
    expect(await reply).toBe(1);
    expect(await bus.request(runInVault, null)).toBe(2);
    await vault.stop();
  });

  test('an event, small or large, reaches every service that listens', async () => {
    const services = [connectors, await startService(transport, 'registry', () => null)];
    const payloads = [{ revision: 1 }, { text: 'x'.repeat(5 * MAX_PAYLOAD) }];
    for (const payload of payloads) bus.announce(notice, payload);
    await eventually(() => expect(services.map(({ heard }) => heard)).toEqual([payloads, payloads]));
  });

  test('texts of any size and script cross whole in both directions, several at once', async () => {
    const exchanges = fc.array(fc.record({ sent: awkwardText, returned: awkwardText }), { maxLength: 4 });
    const crossWhole = fc.asyncProperty(exchanges, async (pairs) => {
      const arrived = [];
      answer = ([index, text]) => {
        arrived[index] = text;
        return pairs[index].returned;
      };
      const replies = await Promise.all(pairs.map(({ sent }, index) => bus.request(run, [index, sent])));
      expect(replies.map((returned, index) => ({ sent: arrived[index], returned }))).toEqual(pairs);
    });
    await fc.assert(crossWhole, { seed: 7420, numRuns: 150 });
  });
}

describe('the bus in one process', () => {
  behavesAsABus(() => new InProcessTransport());
});

describeWithNats('the bus over NATS', () => {
  behavesAsABus(() => startBroker());
});

describeWithNats('replicas over NATS', () => {
  afterAll(cleanUp);

  test('one of them takes each request, even a chunked one, and all of them hear each event', async () => {
    const transport = await startBroker();
    let calls = 0;
    const replicas = await Promise.all(
      ['a', 'b'].map((name) => startService(transport, 'connectors', () => ++calls && name)),
    );
    const bus = await joinAs(transport, 'gateway');

    const requests = Array.from({ length: 60 }, (_, index) => bus.request(run, 'x'.repeat(index * 50)));
    expect(new Set(await Promise.all(requests))).toEqual(new Set(['a', 'b']));
    expect(calls).toBe(60);

    bus.announce(notice, 1);
    await eventually(() => expect(replicas.map(({ heard }) => heard)).toEqual([[1], [1]]));
  });

  test('one that stops takes no more requests, and answers those it has, even in chunks', async () => {
    const transport = await startBroker();
    const long = 'x'.repeat(20 * MAX_PAYLOAD);
    let finish;
    const leaving = await startService(transport, 'connectors', (input) =>
      input === 'slow' ? new Promise((resolve) => (finish = () => resolve(long))) : 'leaving',
    );
    await startService(transport, 'connectors', () => 'staying');
    const bus = await joinAs(transport, 'gateway');
    const slow = bus.request(run, 'slow', { to: leaving.instance });
    await eventually(() => expect(finish).toBeDefined());

    const stopped = leaving.stop();
    await eventually(async () => {
      const requests = Array.from({ length: 40 }, (_, at) =>
        bus.request(run, 1, { to: at % 2 ? 'east' : undefined }),
      );
      expect(new Set(await Promise.all(requests))).toEqual(new Set(['staying']));
    });
    finish();
    expect(await slow).toBe(long);
    await stopped;
  });
});
