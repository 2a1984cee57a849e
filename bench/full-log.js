import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';

export const RECORDS = 1_000_000;
export const DAYS = 30;

const SQLITE = {
  timeBefore: (seconds) => `strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -${seconds} || ' seconds')`,
  anyText: 'hex(randomblob(11))',
  anyDuration: 'abs(random() % 2000)',
  run: ({ home }, sql) => new Sqlite(join(home, 'data/audit.sqlite')).exec(sql).close(),
};

const POSTGRES = {
  timeBefore: (seconds) =>
    `to_char(now() AT TIME ZONE 'UTC' - ${seconds} * interval '1 second', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`,
  anyText: 'left(md5(random()::text), 22)',
  anyDuration: 'floor(random() * 2000)',
  run: async ({ databaseUrl }, sql) => {
    const client = new pg.Client(databaseUrl);
    await client.connect();
    // A log that grew over a month would have been analysed by now.
    await client.query(`${sql}; ANALYZE audit_records`).finally(() => client.end());
  },
};

/**
 * The hardest case for digests: 200 sources, 10,000 tools and 50 agents so evenly mixed that no two records of a
 * minute are alike. The records are written past Sluice, so this log does not verify.
 */
export async function fillLog(server, records = RECORDS) {
  const { timeBefore, anyText, anyDuration, run } = server.databaseUrl ? POSTGRES : SQLITE;
  await run(
    server,
    `
    WITH RECURSIVE numbers(n) AS (SELECT CAST(1 AS bigint) UNION ALL SELECT n + 1 FROM numbers WHERE n < ${records})
    INSERT INTO audit_records
      (workspace, seq, time, kind, agent, person, "credentialId", source, tool, outcome, "durationMs", "argumentsHash", link)
    SELECT 'default', (SELECT seq FROM audit_heads) + n,
      ${timeBefore(`((${records} - n) * ${DAYS * 86_400} / ${records})`)},
      'call', 'agent-' || (n * 7 % 50), 'owner', ${anyText}, 'source-' || (n * 7919 % 200),
      'tool_' || (n * 7919 % 10000), CASE n % 23 WHEN 0 THEN 'error' WHEN 1 THEN 'held' ELSE 'ok' END,
      ${anyDuration}, ${anyText}, ${anyText}
    FROM numbers;
    UPDATE audit_heads SET seq = seq + ${records}`,
  );
}

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

export function chartsOf(server, filter) {
  return server.api(`audit/summary?since=${daysAgo(DAYS + 1)}&stepMinutes=1440&${filter}`);
}

/** No digest exists for what `fillLog` wrote. What one try has made, the next one uses. */
export function digestLog(server) {
  return chartsOf(server, '').catch((error) =>
    error.message.includes('"timeout"') ? digestLog(server) : Promise.reject(error),
  );
}
