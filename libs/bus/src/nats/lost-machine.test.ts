import { connect, createServer } from 'node:net';
import { afterEach, beforeAll, expect, test } from '@jest/globals';
import { log } from '@sluice/runtime';
import { cleanUp, describeWithNats, eventually, listenOnLoopback, onCleanUp } from '@sluice/testing';
import { joinAs, run, startBroker, startService } from '../../fixtures/services.ts';
import { NatsTransport } from './nats-transport.ts';

/** The way to a broker. A machine that loses power closes no connection, and once it is back, resets those that speak. */
async function machineOf({ nats }) {
  const links = [];
  const server = createServer((near) => {
    const far = connect(Number(new URL(nats.url).port), '127.0.0.1');
    for (const socket of [near, far]) socket.on('error', () => {});
    near.pipe(far).pipe(near);
    links.push({ near, far });
  });
  const url = `nats://127.0.0.1:${await listenOnLoopback(server)}`;
  onCleanUp(async () => void server.close());
  return {
    join: (service) => new NatsTransport({ url, password: service }).join(service),
    powerCycle() {
      for (const { near, far } of links.splice(0)) {
        far.unpipe().destroy();
        near
          .unpipe()
          .once('data', () => near.resetAndDestroy())
          .resume();
      }
    },
  };
}

describeWithNats("when the broker's machine restarts", () => {
  beforeAll(() => void (log.level = 'silent'));
  afterEach(cleanUp);

  test('a service that only listens finds out, and joins again', async () => {
    const broker = await startBroker();
    const machine = await machineOf(broker);
    await startService(machine, 'connectors', (input) => input);
    const bus = await joinAs(broker, 'gateway');
    expect(await bus.request(run, 'before')).toBe('before');
    machine.powerCycle();
    expect(await eventually(() => bus.request(run, 'after'), 30_000)).toBe('after');
  }, 60_000);
});
