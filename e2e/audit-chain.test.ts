import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from '@jest/globals';
import {
  createWorkspace,
  listAudit,
  setAuditRetention,
  summarizeAudit,
  verifyAudit,
} from '@sluice/contracts';
import { inBothModes, localSource, lockAuditLog, runSql } from './harness/index.ts';

const TOOLS = [{ name: 'echo' }, { name: 'write', annotations: {} }];

inBothModes((sluice) => {
  let source;
  let workspaces = 0;

  /** A new workspace whose log holds the records 1 to 8, and a way to tamper with it. */
  async function shortLog() {
    const slug = `log-${++workspaces}`;
    await sluice.owner.run(createWorkspace, { slug });
    const owner = sluice.owner.in(slug);
    const agent = await owner.agent('reader');
    for (let count = 0; count < 6; count++) await agent.call('list_sources');
    const tamper = (sql) => runSql(sluice, 'audit', sql.replaceAll(/\bHERE\b/g, `workspace = '${slug}'`));
    return { slug, owner, agent, tamper };
  }

  beforeAll(async () => {
    source = localSource({ tools: TOOLS });
    await sluice.owner.add('tool', source);
  });

  test('an untouched log verifies, whatever text its callers put in it', async () => {
    const { slug, agent } = await shortLog();
    await expect(agent.call('call_tool', { name: `a\0b\ud800${'😀'.repeat(300)}` })).rejects.toThrow();
    expect(await sluice.succeed(`audit verify --workspace ${slug}`)).toContain('Records checked: 9');
  });

  test.each([
    [
      'an altered record',
      `UPDATE audit_records SET agent = 'other' WHERE HERE AND seq = 4`,
      'Record 4 was altered',
    ],
    ['a removed record', 'DELETE FROM audit_records WHERE HERE AND seq = 4', 'Record 4 was removed'],
    ['a removed first record', 'DELETE FROM audit_records WHERE HERE AND seq = 1', 'Record 1 was removed'],
    ['a removed last record', 'DELETE FROM audit_records WHERE HERE AND seq = 8', 'Record 8 was removed'],
    ['an emptied log', 'DELETE FROM audit_records WHERE HERE', 'Records 1 to 8 were removed'],
    [
      'a log wound back with its head',
      `DELETE FROM audit_records WHERE HERE AND seq > 5;
       UPDATE audit_heads SET seq = 5, link = (SELECT link FROM audit_records WHERE HERE AND seq = 5) WHERE HERE`,
      'altered',
    ],
    [
      'a removal that poses as retention',
      `INSERT INTO audit_bases (workspace, seq, link, seal) SELECT workspace, seq, link, link FROM audit_records WHERE HERE AND seq = 5;
       DELETE FROM audit_records WHERE HERE AND seq <= 5`,
      'where the log begins',
    ],
  ])('%s fails the check, also after more calls', async (_name, sql, cause) => {
    const { owner, agent, tamper } = await shortLog();
    await tamper(sql);
    const failed = { intact: false, faults: [expect.stringContaining(cause)] };
    expect(await owner.run(verifyAudit, {})).toMatchObject(failed);
    await agent.call('list_sources');
    expect(await owner.run(verifyAudit, {})).toMatchObject(failed);
  });

  test('the command names the record and exits non-zero', async () => {
    const { slug, tamper } = await shortLog();
    await tamper(`UPDATE audit_records SET outcome = 'refused' WHERE HERE AND seq = 8`);
    expect(await sluice.cli(`audit verify --workspace ${slug}`)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Record 8'),
    });
  });

  test('retention deletes old records, keeps the rest checkable and spares evidence', async () => {
    const clean = await shortLog();
    const altered = await shortLog();
    await altered.tamper(`UPDATE audit_records SET tool = 'other' WHERE HERE AND seq = 4`);
    await clean.owner.run(setAuditRetention, { keepSeconds: 3600 });
    expect(await clean.owner.run(verifyAudit, {})).toMatchObject({ intact: true, retired: 0 });

    await sleep(1100);
    for (const { owner } of [clean, altered]) await owner.run(setAuditRetention, { keepSeconds: 1 });
    expect(await clean.owner.audit()).toMatchObject([{ tool: 'set_audit_retention', target: '1 s' }]);
    expect(await clean.owner.run(verifyAudit, {})).toMatchObject({ intact: true });
    expect(await altered.owner.run(verifyAudit, {})).toMatchObject({ intact: false, retired: 3 });
    expect(await sluice.succeed(`audit retention forever --workspace ${clean.slug}`)).toContain(
      'kept forever',
    );
  });

  test('filters combine, and page in both orders', async () => {
    const [first, second] = [await sluice.owner.agent('first'), await sluice.owner.agent('second')];
    await first.call('tool__echo');
    await sleep(5);
    const since = new Date().toISOString();
    for (const agent of [first, second, first]) await agent.call('tool__echo');
    await expect(first.call('tool__missing')).rejects.toThrow();

    const find = async (filters) =>
      (await sluice.owner.all(listAudit, { limit: 1, ...filters })).map(
        ({ agent, outcome }) => `${agent} ${outcome}`,
      );
    expect(await find({ tool: 'echo', since, order: 'oldest' })).toEqual([
      'first ok',
      'second ok',
      'first ok',
    ]);
    expect(await find({ agent: 'first', since })).toEqual(['first refused', 'first ok', 'first ok']);
    expect(await find({ agent: 'first', source: 'tool', until: since })).toEqual(['first ok']);
    expect(
      JSON.parse(await sluice.succeed('audit list --agent first --outcome refused --since 1h --json')),
    ).toHaveLength(1);
  });

  test('a summary counts each call once, and no act of a person', async () => {
    const agent = await sluice.owner.agent('counted', { role: 'operator' });
    for (const name of ['tool__echo', 'tool__write']) await agent.call(name);
    await expect(agent.call('tool__missing')).rejects.toThrow();
    const { total, steps, sources } = await sluice.owner.run(summarizeAudit, { agent: 'counted' });
    expect(total).toMatchObject({ calls: 3, errors: 0, refused: 1, medianMs: expect.any(Number) });
    expect(steps.map(({ calls }) => calls)).toEqual([...Array(23).fill(0), 3]);
    expect(sources).toMatchObject([
      { name: 'tool', calls: 2 },
      { name: null, calls: 1, medianMs: null },
    ]);
    expect((await sluice.owner.run(summarizeAudit, { tool: 'create_key' })).total.calls).toBe(0);
  });

  test('a name that looks like a formula or an escape stays text in a CSV export', async () => {
    const agent = await sluice.owner.agent('crafty');
    for (const name of ['=SUM(A1:A9)', '\x1b[2J @cmd', 'a,"b"\n=1'])
      await expect(agent.call(name)).rejects.toThrow();
    const [header, ...rows] = (await sluice.succeed('audit export --format csv --agent crafty'))
      .trimEnd()
      .split('\n');
    expect(header).toMatch(/^seq,time,kind,agent,/);
    expect(rows).toEqual(
      [",'=SUM(A1:A9),", ",'@cmd,", ',"a,""b"" =1",'].map((cell) => expect.stringContaining(cell)),
    );
  });

  test('while the log cannot be written, a source sees only reads and no result goes out', async () => {
    const agent = await sluice.owner.agent('operator', { role: 'operator' });
    const before = source.calls().length;
    const unlock = await lockAuditLog(sluice);
    try {
      for (const name of ['tool__write', 'tool__echo', 'list_sources']) {
        await expect(agent.call(name)).rejects.toMatchObject({ code: 'audit_unavailable' });
      }
      await expect(sluice.owner.agent('unrecorded')).rejects.toMatchObject({ code: 'audit_unavailable' });
    } finally {
      await unlock();
    }
    expect(source.calls().slice(before)).toEqual(['echo']);

    await agent.call('tool__write');
    expect(await sluice.owner.run(verifyAudit, {})).toMatchObject({ intact: true });
  });
});
