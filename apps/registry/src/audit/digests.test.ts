import { afterAll, beforeAll, describe, expect, jest, test } from '@jest/globals';
import { Outcome } from '@sluice/contracts';
import { Database } from '@sluice/database';
import { cleanUp, describeWithPostgres, startPostgres, temporaryFolder } from '@sluice/testing';
import fc from 'fast-check';
import { auditSchema } from './audit.module.ts';
import { AuditReader } from './audit-reader.ts';
import { AuditSummarizer } from './audit-summarizer.ts';
import { AuditWriter } from './audit-writer.ts';
import { Chain } from './chain.ts';
import { DigestSweep } from './digest-sweep.ts';
import { Digests } from './digests.ts';
import { Retention } from './retention.ts';

const START = Date.parse('2027-03-01T00:00:00Z');
const MINUTES = 130;
const timeOf = (minute) => new Date(START + minute * 60_000).toISOString();
const chains = { of: () => Promise.resolve(new Chain('key')) };

const entries = fc.record({
  kind: fc.constantFrom('call', 'operation'),
  agent: fc.constantFrom('ada', 'notes for ada', null),
  source: fc.constantFrom('git', 'mail', null),
  tool: fc.constantFrom('get', 'send'),
  target: fc.constantFrom(null, null, 'a1 for ada', 'a2 for notes for ada'),
  outcome: fc.constantFrom(...Outcome.options),
  durationMs: fc.oneof(fc.nat(120), fc.nat(700_000)),
});
const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });
const queries = fc.record({
  agent: maybe('ada', 'notes for ada', 'nobody'),
  source: maybe('git', 'mail'),
  tool: maybe('get', 'rare'),
  outcome: maybe('error', 'started'),
  since: fc.nat(60).map(timeOf),
  until: fc.integer({ min: 61, max: MINUTES }).map(timeOf),
});

let database, digests, reader, summarizer;
/** The log as a list shows it, kept apart from the code under test. */
let records = [];

async function fillLog(place) {
  records = [];
  database = await Database.open(auditSchema, place);
  digests = new Digests(database, chains);
  reader = new AuditReader(database, digests);
  summarizer = new AuditSummarizer(digests);
  const writer = new AuditWriter(database, chains);
  jest.useFakeTimers({
    doNotFake: ['setImmediate', 'setTimeout', 'clearTimeout', 'nextTick', 'performance'],
  });
  for (let minute = 0; minute < MINUTES; minute++) {
    // Once, the clock is far behind.
    const time = timeOf(minute === 100 ? 3 : minute);
    jest.setSystemTime(new Date(time));
    const batch = fc.sample(entries, { seed: minute, numRuns: 50 }).map((entry) => ({
      ...entry,
      ...(minute === 55 && { tool: 'rare' }),
      ...(entry.outcome === 'started' && { durationMs: null }),
      ...(entry.kind === 'call' && { target: null }),
      person: 'owner',
      credentialId: 'key',
      code: null,
      argumentsDigest: '',
      completes: null,
    }));
    const running = records.findLast(({ outcome }) => outcome === 'started');
    if (running) Object.assign(batch[0], { outcome: 'ok', durationMs: 7, completes: running.seq });
    const first = await writer.append('team', batch);
    records = [
      ...records.filter((record) => record !== running),
      ...batch.map((entry, at) => ({ ...entry, time, seq: first + at })),
    ];
  }
}

function figuresOf(calls) {
  const count = (...outcomes) => calls.filter(({ outcome }) => outcomes.includes(outcome));
  const times = count('ok', 'error', 'outcome_unknown')
    .map(({ durationMs }) => durationMs)
    .sort((a, b) => a - b);
  const at = (percent) =>
    times.length > 0 ? Number(times[Math.ceil((times.length * percent) / 100) - 1].toPrecision(2)) : null;
  const [errors, refused] = [count('error', 'outcome_unknown').length, count('refused').length];
  return { calls: calls.length, errors, refused, medianMs: at(50), p95Ms: at(95) };
}

const passes = (query) => (record) =>
  record.time >= query.since &&
  record.time < query.until &&
  ['source', 'tool', 'outcome'].every((field) => [undefined, record[field]].includes(query[field])) &&
  [undefined, record.agent ?? record.target?.slice('a1 for '.length)].includes(query.agent);

async function expectRightLists() {
  const check = async (query, order, limit) => {
    const found = [];
    let cursor;
    do {
      const page = await reader.list({ workspace: 'team' }, { ...query, order, limit, cursor });
      found.push(...page.items.map(({ seq }) => seq));
      cursor = page.nextCursor;
    } while (cursor);
    const wanted = records.filter(passes(query)).map(({ seq }) => seq);
    expect(found).toEqual(order === 'oldest' ? wanted : wanted.toReversed());
  };
  await check({ tool: 'rare', since: timeOf(0), until: timeOf(MINUTES) }, 'newest', 7);
  await check({ since: timeOf(3), until: timeOf(4) }, 'oldest', 1000);
  const property = fc.asyncProperty(
    queries,
    fc.constantFrom('newest', 'oldest'),
    fc.constantFrom(150, 1000),
    check,
  );
  await fc.assert(property, { seed: 1, numRuns: 10 });
}

async function expectRightSummaries() {
  const check = async (query) => {
    const { total, steps, sources, agents } = await summarizer.summarize('team', {
      ...query,
      stepMinutes: 7,
    });
    const calls = records
      .filter(passes(query))
      .filter(
        ({ agent, kind, outcome }) => outcome !== 'started' && (agent !== null || kind !== 'operation'),
      );
    expect(total).toEqual(figuresOf(calls));
    for (const [at, { start, ...figures }] of steps.entries()) {
      const until = steps[at + 1]?.start ?? query.until;
      expect(figures).toEqual(figuresOf(calls.filter(passes({ since: start, until }))));
    }
    for (const [field, groups] of Object.entries({ source: sources, agent: agents })) {
      expect(new Set(groups.map(({ name }) => name))).toEqual(new Set(calls.map((call) => call[field])));
      for (const { name, ...figures } of groups)
        expect(figures).toEqual(figuresOf(calls.filter((call) => call[field] === name)));
    }
  };
  await check({ since: timeOf(0), until: timeOf(MINUTES) });
  await fc.assert(fc.asyncProperty(queries, check), { seed: 2, numRuns: 10 });
}

const sql = (text) => database.write((manager) => manager.query(text));
const digested = async () =>
  (await sql('SELECT stretch FROM audit_digests ORDER BY 1')).map(({ stretch }) => stretch);

function onEither(emptyPlace) {
  beforeAll(async () => fillLog(await emptyPlace()));
  afterAll(async () => {
    jest.useRealTimers();
    await database.onApplicationShutdown();
    await cleanUp();
  });

  test('lists are right before any digest exists', async () => {
    await expectRightLists();
    expect(await digested()).toEqual([]);
  });

  test('the sweep digests each whole stretch, also when two replicas run it at once', async () => {
    await Promise.all([1, 2].map(() => new DigestSweep(database, digests).sweep()));
    // A sweep stops when its time is up.
    for (let left = 3; left > 0; left--) await new DigestSweep(database, digests).sweep();
    expect(await digested()).toEqual([0, 1, 2]);
  });

  test('with digests, lists and summaries agree with the records', async () => {
    await expectRightLists();
    await expectRightSummaries();
  });

  test('a search reads no record of a stretch that its digest rules out', async () => {
    const findPlanted = async () =>
      (await reader.list({ workspace: 'team' }, { tool: 'planted', order: 'oldest', limit: 9 })).items;
    await sql(`UPDATE audit_records SET tool = 'planted' WHERE seq IN (${records[9].seq}, 6400)`);
    expect((await findPlanted()).map(({ seq }) => seq)).toEqual([6400]);
    for (const { seq, tool } of [records[9], records.find(({ seq }) => seq === 6400)])
      await sql(`UPDATE audit_records SET tool = '${tool}' WHERE seq = ${seq}`);
  });

  test.each([
    `tallies = REPLACE(tallies, 'rare', 'none')`,
    `earliest = '2020', latest = '2020'`,
    `(tallies, "talliesSeal") = (SELECT tallies, "talliesSeal" FROM audit_digests WHERE stretch = 0)`,
  ])('an altered digest hides no record: %s', async (change) => {
    await sql(`UPDATE audit_digests SET ${change}`);
    await expectRightLists();
    await expectRightSummaries();
  });

  test('retention takes the digests of what it deletes, and the figures follow', async () => {
    await new Retention(database, chains).set('team', (MINUTES - 1 - 50) * 60);
    records = records.filter(({ seq }) => seq > 50 * 50);
    await expectRightSummaries();
    await expectRightLists();
    expect(await digested()).toEqual([2]);
  });

  test.each([
    [{ since: timeOf(5), until: timeOf(5), stepMinutes: 1 }, 'since: Give a time before'],
    [{ since: timeOf(0), until: timeOf(1001), stepMinutes: 2 }, 'at least 3'],
  ])('a period that cannot be charted is refused: %j', async (query, cause) => {
    await expect(summarizer.summarize('team', query)).rejects.toThrow(cause);
  });
}

describe('on SQLite', () => onEither(temporaryFolder));
describeWithPostgres('on PostgreSQL', () => onEither(async () => (await startPostgres()).url));
