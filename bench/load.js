import { restClient } from './clients.js';
import { withConnection } from './connection.js';
import { median, sum } from './figures.js';
import { cpuMicroseconds } from './processes.js';
import { callEcho } from './scenarios.js';
import { TARGETS } from './targets.js';
import { interleave } from './turns.js';

/** Each client sends its next request as soon as it has checked the last reply. */
export async function runLoad(server, clients, step, seconds) {
  const cpuBefore = Object.values(server.pids).map(cpuMicroseconds);
  const latencies = [];
  const started = performance.now();
  const outcomes = await Promise.allSettled(
    clients.map((client) =>
      withConnection(server, async (connection) => {
        for (let sent = performance.now(); sent - started < seconds * 1000;) {
          await step(client, connection, server);
          const answered = performance.now();
          latencies.push(answered - sent);
          sent = answered;
        }
      }),
    ),
  );
  const perSecond = latencies.length / ((performance.now() - started) / 1000);
  const failed = outcomes.find(({ status }) => status === 'rejected');
  if (failed) throw failed.reason;
  const cpu = Object.entries(server.pids).map(([name, pid], index) => [
    `cpu:${name}`,
    (cpuMicroseconds(pid) - cpuBefore[index]) / latencies.length,
  ]);
  const cpuUs = sum(cpu.map(([, microseconds]) => microseconds));
  const worstMs = latencies.reduce((worst, ms) => Math.max(worst, ms), 0);
  return { perSecond, medianMs: median(latencies), worstMs, cpuUs, ...Object.fromEntries(cpu) };
}

/** Exactly `count` calls over REST, 32 at a time. */
export function callEchoTimes(server, count) {
  const client = restClient(server);
  let made = 0;
  const keepCalling = async (connection) => {
    while (made++ < count) await callEcho(client, connection, server);
  };
  return Promise.all(Array.from({ length: 32 }, () => withConnection(server, keepCalling)));
}

async function openClients(server, { open, clients, shared }) {
  if (shared) return Array(clients).fill(await open(server));
  return Promise.all(Array.from({ length: clients }, async () => open(server)));
}

export async function measureScenario(scenario, servers, { rounds, seconds }) {
  const clients = new Map();
  const targets = [...servers.keys()].filter((target) => scenario.kinds.includes(TARGETS[target].kind));
  const rows = await interleave(targets, rounds, async (target) => {
    const server = servers.get(target);
    if (!clients.has(target)) {
      clients.set(target, await openClients(server, scenario));
      // A new process is still compiling its hot code for the first seconds.
      await runLoad(server, clients.get(target), scenario.step, server.answered ? seconds / 2 : seconds * 3);
    }
    return runLoad(server, clients.get(target), scenario.step, seconds);
  });
  for (const client of new Set([...clients.values()].flat())) await client.close?.().catch(() => {});
  return rows;
}
