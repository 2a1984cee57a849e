import { setTimeout as sleep } from 'node:timers/promises';
import { withConnection } from './clients.js';
import { cpuMicroseconds, megabytesOf } from './processes.js';
import { SOURCES, TARGETS } from './targets.js';

const SETTLE_MS = 1000;

export function median(values) {
  return Float64Array.from(values).sort()[values.length >> 1];
}

function medianOfEach(rounds) {
  return Object.fromEntries(Object.keys(rounds[0]).map((key) => [key, median(rounds.map((r) => r[key]))]));
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/** Gives the targets their turns round by round, so that a busy moment hits them alike. Keeps the medians. */
async function interleave(targets, rounds, measure) {
  const results = new Map(targets.map((target) => [target, []]));
  const errors = new Map();
  for (let round = 0; round < rounds; round++) {
    for (const target of targets.filter((name) => !errors.has(name))) {
      await measure(target).then(
        (figures) => results.get(target).push(figures),
        (error) => errors.set(target, error.message),
      );
    }
  }
  return targets.map((target) =>
    errors.has(target)
      ? { target, error: errors.get(target) }
      : { target, ...medianOfEach(results.get(target)) },
  );
}

/** Runs `measure` on a new install of each kind of Sluice among the targets, in each round. */
export function onNewInstalls(targets, rounds, source, measure, nodeFlags = []) {
  const ours = targets.filter((target) => TARGETS[target].kind === 'sluice');
  return interleave(ours, rounds, async (target) => {
    const server = await TARGETS[target].start(source, nodeFlags);
    return measure(server, target).finally(server.stop);
  });
}

/** The same for each of `cases`, whose name labels its rows. */
export async function inCases(cases, targets, rounds, measure, nodeFlags) {
  const rows = [];
  for (const [label, each] of Object.entries(cases)) {
    const own = await onNewInstalls(
      targets,
      rounds,
      SOURCES.stdio(),
      (server) => measure(server, each),
      nodeFlags,
    );
    rows.push(...own.map((row) => Object.assign(row, { label })));
  }
  return rows;
}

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

/** From spawning a new install to its being ready, and its memory without its sources' once it is idle. */
export function measureStart(targets, { rounds }) {
  const gateways = targets.filter((target) => TARGETS[target].kind !== 'direct');
  return interleave(gateways, rounds, async (target) => {
    const server = await TARGETS[target].start(SOURCES.stdio(), []);
    await sleep(SETTLE_MS);
    const idleMb = megabytesOf(server);
    await server.stop();
    return { readyMs: server.readyMs, idleMb };
  });
}
