import { worstCallDuring } from '../bystander.js';
import { timed } from '../figures.js';
import { chartsOf, DAYS, daysAgo, digestLog, fillLog, RECORDS } from '../full-log.js';
import { cpuOf } from '../processes.js';
import { SOURCES } from '../sources.js';
import { onNewInstalls } from '../turns.js';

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

async function timeQueries(server) {
  await fillLog(server);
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
  let [chartsMs, filterMs] = [0, 0];
  for (const filter of FILTERS) chartsMs = Math.max(chartsMs, await timed(() => charts(filter)));
  const cpuUs = (cpuOf(server) - cpuBefore) / FILTERS.length;
  for (const filter of [...FILTERS, `until=${daysAgo(DAYS - 1)}`])
    filterMs = Math.max(filterMs, await timed(() => firstPage(filter)));

  const both = () => Promise.all([charts(''), firstPage(FILTERS.at(-1))]);
  const worstMs = await worstCallDuring(both, server);
  return { readyMs, cpuUs, chartsMs, filterMs, worstMs };
}

/**
 * The time to digest the whole log; the slowest charts of all of it, and their CPU time; the slowest first page of
 * a filter; and the slowest call made while both are asked for.
 */
export function measureAudit(targets, { rounds }) {
  return onNewInstalls(targets, rounds, SOURCES.stdio(), timeQueries);
}
