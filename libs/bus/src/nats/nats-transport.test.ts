import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { connect } from '@nats-io/transport-node';
import { ExactNumber } from '@sluice/contracts';
import { log } from '@sluice/runtime';
import { cleanUp, describeWithNats, eventually, onCleanUp } from '@sluice/testing';
import { joinAs, notice, run, runInVault, startBroker, startService } from '../../fixtures/services.ts';
import { NoResponders } from '../bus.ts';

const FRAME = JSON.stringify({ input: 1, timeoutMs: 60_000 });

async function start(answer, ...brokerSettings) {
  const broker = await startBroker(...brokerSettings);
  const connectors = await startService(broker, 'connectors', answer);
  return { broker, connectors, bus: await joinAs(broker, 'gateway') };
}

/** A plain client that may do anything, with all the messages that the broker has passed on. */
async function watch({ nats }) {
  const connection = await connect({ servers: nats.url });
  onCleanUp(() => connection.close());
  const seen = [];
  connection.subscribe('>', { callback: (_error, message) => seen.push(message) });
  await connection.flush();
  return { connection, seen, subjects: () => seen.map(({ subject }) => subject) };
}

describeWithNats('the NATS transport', () => {
  beforeAll(() => void (log.level = 'silent'));
  afterEach(cleanUp);

  test('requests of one turn share messages, and so do their replies', async () => {
    const { broker, bus } = await start((input) => input, 1 << 20);
    const { connection, seen } = await watch(broker);
    const inputs = Array.from({ length: 32 }, (_, index) => `line\n${index}`);
    expect(await Promise.all(inputs.map((input) => bus.request(run, input)))).toEqual(inputs);
    await connection.flush();
    const answers = seen.filter((message) => message.string().includes('line'));
    expect(answers).toHaveLength(4);
  });

  test('long texts cross whole, wherever they are in a value and whatever they hold', async () => {
    const { bus } = await start((input) => input, 1 << 20);
    const long = (unit) => unit.repeat(300_000);
    const value = {
      content: [long('\ufeff'), { text: `a${long('😀')}` }, long('"\\\n\0'), `${long('é')}\ud800`],
      ['__proto__']: long('x'),
      id: new ExactNumber('9007199254740993'),
    };
    const returned = await bus.request(run, value);
    expect(JSON.stringify(returned) === JSON.stringify(value)).toBe(true);
    expect((await bus.request(run, long('😀'))) === long('😀')).toBe(true);
  });

  test("a request whose reply subject is not its sender's is dropped", async () => {
    let calls = 0;
    const { broker } = await start(() => ++calls);
    const { connection, subjects } = await watch(broker);
    const own = '_INBOX.gateway.connectors.replica.1';
    const others = ['sluice.vault.open_secrets.connectors', '_INBOX.registry.connectors.replica.1'];
    for (const reply of [...others, own])
      connection.publish('sluice.connectors.run.gateway', `1 ${FRAME}`, { reply });
    await eventually(() => expect(subjects()).toContain(own));
    expect(calls).toBe(1);
  });

  test('a ticket cannot send its receiver to another service', async () => {
    const { broker } = await start(() => null);
    const { connection, seen, subjects } = await watch(broker);
    const reply = '_INBOX.gateway.connectors.replica.1';
    const ticket = {
      id: `${randomUUID()} 0\r\n\r\nPUB sluice.vault.open_secrets.connectors`,
      sizes: [1],
      pieces: 1,
    };
    connection.publish('sluice.connectors.run.gateway', `1 @${JSON.stringify(ticket)}`, { reply });
    await eventually(() => expect(seen.at(-1).string()).toContain('"err"'));
    expect(new Set(subjects())).toEqual(new Set(['sluice.connectors.run.gateway', reply]));
  });

  test('a third service can neither answer a request nor call it off', async () => {
    let context, finish;
    const { broker, bus } = await start(
      (_input, given) => new Promise((resolve) => ([context, finish] = [given, resolve])),
    );
    const { connection, seen } = await watch(broker);
    const answer = bus.request(run, null);
    await eventually(() => expect(context && seen[0]).toBeDefined());

    const [{ reply }] = seen;
    connection.publish(reply.replace('.connectors.', '.vault.'), '0 {"response":"forged","isDisposed":true}');
    connection.publish('sluice.connectors.cancel.registry', `0 ${reply}`);
    await connection.flush();
    await sleep(100);
    expect(context.signal.aborted).toBe(false);

    connection.publish('sluice.connectors.cancel.gateway', `0 ${reply}`);
    await eventually(() => expect(context.signal.aborted).toBe(true));
    finish('true');
    expect(await answer).toBe('true');
  });

  test('a slow replica is waited for, and a dead one is not', async () => {
    let finish;
    const { broker, bus } = await start(() => new Promise((resolve) => (finish = resolve)));
    const vault = await startService(broker, 'vault', () => vault.connection.close());
    const slow = bus.request(run, null, { timeoutMs: 600_000 });
    await expect(bus.request(runInVault, null, { timeoutMs: 600_000 })).rejects.toMatchObject({
      code: 'timeout',
      message: 'The vault service stopped answering.',
    });
    finish('at last');
    expect(await slow).toBe('at last');
  });

  test('while the broker is away a request is refused unsent, and afterwards all goes on', async () => {
    const inputs = [];
    const { broker, bus } = await start((input) => inputs.push(input));
    await broker.nats.stop('SIGKILL');
    await eventually(() =>
      expect(bus.request(run, 'away', { timeoutMs: 200 })).rejects.toBeInstanceOf(NoResponders),
    );
    await broker.nats.start();
    await eventually(() => bus.request(run, 'back'));
    expect(inputs).toEqual(['back']);
  });

  test("an older release's permissions are named as the cause", async () => {
    const { broker, bus } = await start(() => null, 1024, {
      messages: [run],
      events: [{ ...notice, to: ['connectors'] }],
    });
    await expect(bus.request(runInVault, null)).rejects.toThrow(
      /does not let gateway send.*sluice provision/,
    );
    await expect(startService(broker, 'vault', () => null)).rejects.toThrow(
      /listen to sluice\.events\.notice/,
    );
  });
});
