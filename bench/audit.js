import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { legacyClient, withConnection } from './clients.js';
import { median, onNewInstalls, runLoad, timed } from './measure.js';
import { cpuOf } from './processes.js';
import { SCENARIOS } from './scenarios.js';
import { SOURCES, TARGETS } from './targets.js';

const RECORDS = 1_000_000;
const DAYS = 30;
const FILTERS = [
  '',
  'agent=agent-7',
  'tool=tool_77',
  'outcome=started',
  'source=nowhere',
  // Each is in every part of the log, and they never meet.
  'source=source-1&agent=agent-2&outcome=held',
  'source=source-1&tool=tool_2',
];

/**
 * The hardest case for digests: 200 sources, 10,000 tools and 50 agents so evenly mixed that no two records of a
 * minute are alike. The records are written past Sluice, so this log does not verify.
 */
export function fillLog(home, records = RECORDS) {
  const database = new Sqlite(join(home, 'data/audit.sqlite'));
  const before = Number(database.prepare('SELECT seq FROM audit_heads').pluck().get());
  database.exec(`
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ${records})
    INSERT INTO audit_records
      (workspace, seq, time, kind, agent, person, credentialId, source, tool, outcome, durationMs, argumentsHash, link)
    SELECT 'default', ${before} + n,
      strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -((${records} - n) * ${DAYS * 86_400} / ${records}) || ' seconds'),
      'call', 'agent-' || (n * 7 % 50), 'owner', hex(randomblob(11)), 'source-' || (n * 7919 % 200),
      'tool_' || (n * 7919 % 10000), CASE n % 23 WHEN 0 THEN 'error' WHEN 1 THEN 'held' ELSE 'ok' END,
      abs(random() % 2000), hex(randomblob(11)), hex(randomblob(11))
    FROM numbers;
    UPDATE audit_heads SET seq = seq + ${records}`);
  database.close();
}

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function chartsOf(server, filter) {
  return server.api(`audit/summary?since=${daysAgo(DAYS + 1)}&stepMinutes=1440&${filter}`);
}

/** No digest exists for what `fillLog` wrote. What one try has made, the next one uses. */
export function digestLog(server) {
  return chartsOf(server, '').catch((error) =>
    error.message.includes('"timeout"') ? digestLog(server) : Promise.reject(error),
  );
}

async function timeQueries(server) {
  fillLog(server.home);
  const charts = (filter) => chartsOf(server, filter);
  const readyMs = await timed(async () => {
    const { total } = await digestLog(server);
    if (total.calls !== RECORDS) throw new Error(`${total.calls} calls were counted`);
  });
  const firstPage = async (filter) => {
    const { items, nextCursor } = await server.api(`audit?limit=50&${filter}`);
    if (items.length < 50 && nextCursor) throw new Error(`the search for ${filter} did not end`);
  };

  const cpuBefore = cpuOf(server);
  let [chartsMs, filterMs, worstMs] = [0, 0, 0];
  for (const filter of FILTERS) chartsMs = Math.max(chartsMs, await timed(() => charts(filter)));
  const cpuUs = (cpuOf(server) - cpuBefore) / FILTERS.length;
  for (const filter of [...FILTERS, `until=${daysAgo(DAYS - 1)}`])
    filterMs = Math.max(filterMs, await timed(() => firstPage(filter)));

  const client = await legacyClient(server);
  await withConnection(server, async (connection) => {
    const call = () => client.call(connection, '{"text":"hello"}', 'echo');
    await call();
    const queries = { running: true };
    const both = Promise.all([charts(''), firstPage(FILTERS.at(-1))]).finally(
      () => (queries.running = false),
    );
    while (queries.running) worstMs = Math.max(worstMs, await timed(call));
    await both;
  });
  return { readyMs, cpuUs, chartsMs, filterMs, worstMs };
}

/**
 * The time to digest the whole log; the slowest charts of all of it, and their CPU time; the slowest first page of
 * a filter; and the slowest call made while both are asked for.
 */
export function measureAudit(targets, { rounds }) {
  return onNewInstalls(targets, rounds, SOURCES.stdio(), timeQueries);
}

/** The call rate of an install with a full log, over that of a new one. They take turns. */
export function measureAged(targets, { rounds, seconds }) {
  return onNewInstalls(targets, 1, SOURCES.stdio(), async (aged, target) => {
    fillLog(aged.home);
    const fresh = await TARGETS[target].start(SOURCES.stdio(), []);
    const rateOf = async (server, length) =>
      (await runLoad(server, Array(32).fill(await legacyClient(server)), SCENARIOS.legacy.step, length))
        .perSecond;
    try {
      for (const server of [aged, fresh]) await rateOf(server, seconds * 3);
      const pairs = [];
      while (pairs.length < rounds * 3)
        pairs.push([await rateOf(aged, seconds), await rateOf(fresh, seconds)]);
      return {
        perSecond: median(pairs.map(([rate]) => rate)),
        overFresh: median(pairs.map(([full, empty]) => full / empty)),
      };
    } finally {
      await fresh.stop();
    }
  });
}
