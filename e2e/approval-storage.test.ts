import { renameSync } from 'node:fs';
import { beforeAll, expect, test } from '@jest/globals';
import {
  approveCall,
  denyCall,
  listApprovals,
  listStandingApprovals,
  showApproval,
  waitForApproval,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  askingTools,
  hold,
  inBothModes,
  localSource,
  readStored,
  refuseAuditRecords,
  runSql,
} from './harness/index.ts';

const LIMITS = { SLUICE_MAX_OPEN_APPROVALS: '3', SLUICE_MAX_APPROVAL_BYTES: '2000' };
const HOUR_MS = 3_600_000;

inBothModes((sluice) => {
  let source;
  const approve = (id, span) => sluice.owner.run(approveCall, { id, for: span });
  const show = (id) => sluice.owner.run(showApproval, { id });
  const twenty = (attempt) => Promise.allSettled(Array.from({ length: 20 }, attempt));

  /** Brings an approval's end nearer, as the passing of time would. */
  const age = async (id, ms) => {
    for (const table of ['registry_approvals', 'registry_standing_approvals']) {
      const [row] = await runSql(sluice, 'registry', `SELECT "expiresAt" FROM ${table} WHERE id = '${id}'`);
      if (!row) continue;
      const earlier = new Date(Date.parse(row.expiresAt) - ms).toISOString();
      await runSql(sluice, 'registry', `UPDATE ${table} SET "expiresAt" = '${earlier}' WHERE id = '${id}'`);
    }
  };

  beforeAll(async () => {
    source = localSource({ tools: askingTools('send', 'post', 'hang') });
    await sluice.owner.add('mail', source);
  });

  test('approvals survive a crash, and twenty retries on either side of it run each once', async () => {
    const agent = await sluice.owner.agent('crasher');
    const [pending, unused, running] = [
      await hold(agent, 'mail__post'),
      await hold(agent, 'mail__send'),
      await hold(agent, 'mail__hang'),
    ];
    await approve(unused);
    await approve(running);
    const cutOff = twenty(() => agent.call('mail__hang'));
    await eventually(() => expect(source.calls()).toEqual(['hang']));
    await sluice.crash();
    await cutOff;
    await sluice.start();

    await twenty(() => agent.call('mail__hang'));
    await twenty(() => agent.call('mail__send'));
    expect(source.calls()).toEqual(['hang', 'send']);
    expect(await hold(agent, 'mail__post')).toBe(pending);
  });

  test('an approval expires after 24 hours, decided or not, and one for an hour after an hour', async () => {
    const agent = await sluice.owner.agent('slow');
    const [pending, approved] = [
      await hold(agent, 'mail__send', { n: 1 }),
      await hold(agent, 'mail__send', { n: 2 }),
    ];
    await approve(approved);
    for (const id of [pending, approved]) {
      await age(id, 23.9 * HOUR_MS);
      expect((await show(id)).arguments).not.toBeNull();
      await age(id, 0.1 * HOUR_MS);
      expect(await show(id)).toMatchObject({ status: 'expired', arguments: null });
      await expect(agent.run(waitForApproval, { id })).rejects.toMatchObject({ code: 'approval_closed' });
    }
    await expect(approve(pending)).rejects.toMatchObject({ code: 'approval_closed' });

    const hour = await hold(agent, 'mail__send', { n: 2 });
    await approve(hour, 'hour');
    await age(hour, 0.9 * HOUR_MS);
    await agent.call('mail__send', { n: 3 });
    await age(hour, 0.1 * HOUR_MS);
    await hold(agent, 'mail__send', { n: 2 });
    expect(await sluice.owner.all(listStandingApprovals)).toEqual([]);
  });

  test("an agent's open approvals are bounded in count and bytes, and others are unaffected", async () => {
    const [busy, bulky] = [await sluice.owner.agent('busy'), await sluice.owner.agent('bulky')];
    const refusal = (setting) => ({ code: 'too_many_approvals', message: expect.stringContaining(setting) });
    await twenty((_, n) => busy.call('mail__send', { n }));
    const held = (await sluice.owner.all(listApprovals)).filter(({ agent }) => agent === 'busy');
    expect(held).toHaveLength(3);
    await expect(busy.call('mail__post')).rejects.toMatchObject(refusal('SLUICE_MAX_OPEN_APPROVALS'));
    expect(await hold(busy, 'mail__send', held[0].arguments)).toBe(held[0].id);
    await sluice.owner.run(denyCall, { id: held[0].id });
    await hold(busy, 'mail__post');

    const text = 'é'.repeat(600);
    await hold(bulky, 'mail__send', { text });
    await expect(bulky.call('mail__post', { text })).rejects.toMatchObject(
      refusal('SLUICE_MAX_APPROVAL_BYTES'),
    );
  });

  test('an approval is kept when its source cannot start, and spent when the outcome is unknown', async () => {
    const fragile = localSource({ tools: askingTools('send', 'hang') });
    const script = fragile.mcp.args[1];
    await sluice.owner.add('fragile', fragile, { toolTimeoutMs: 1000 });
    const agent = await sluice.owner.agent('patient');
    const [send, hang] = [await hold(agent, 'fragile__send', { n: 1 }), await hold(agent, 'fragile__hang')];
    await approve(send);
    await approve(hang);

    await expect(agent.call('fragile__hang')).rejects.toMatchObject({ code: 'outcome_unknown' });
    expect(await show(hang)).toMatchObject({ status: 'used' });

    renameSync(script, `${script}.away`);
    await sluice.succeed('source disable fragile');
    await sluice.cli('source enable fragile');
    await expect(agent.call('fragile__send', { n: 1 })).rejects.toMatchObject({ code: 'source_unavailable' });
    expect(await show(send)).toMatchObject({ status: 'approved', arguments: { n: 1 } });
    renameSync(`${script}.away`, script);
    await eventually(() => agent.run(waitForApproval, { id: send }));
    expect(fragile.calls()).toEqual(['hang', 'send']);
  });

  test('an approval is kept when the audit log refuses its call', async () => {
    const agent = await sluice.owner.agent('unrecorded');
    const id = await hold(agent, 'mail__post');
    await approve(id);
    const mend = await refuseAuditRecords(sluice);
    const refusal = await agent.call('mail__post').catch((error) => error);
    await mend();
    expect(refusal).toMatchObject({ code: 'audit_unavailable' });
    expect(source.calls()).not.toContain('post');
    await agent.call('mail__post');
    expect(source.calls()).toContain('post');
  });

  test('the arguments of a used, denied or expired call are not kept', async () => {
    const agent = await sluice.owner.agent('discreet');
    const planted = (fate) => ({ note: `planted-${fate}` });
    const ids = {};
    for (const fate of ['used', 'denied', 'expired'])
      ids[fate] = await hold(agent, 'mail__send', planted(fate));
    await approve(ids.used);
    await agent.call('mail__send', planted('used'));
    await sluice.owner.run(denyCall, { id: ids.denied });
    await age(ids.expired, 24 * HOUR_MS);
    await hold(agent, 'mail__send', planted('pending'));
    await sluice.stop();
    await sluice.start();
    const found = (Object.values(await readStored(sluice)).join('') + sluice.printed).match(
      /planted-[a-z]+/g,
    );
    expect(new Set(found)).toEqual(new Set(['planted-pending']));
  });
}, LIMITS);
