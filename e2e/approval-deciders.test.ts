import { beforeAll, expect, test } from '@jest/globals';
import {
  approveCall,
  changeMember,
  createSession,
  denyCall,
  listApprovals,
  listStandingApprovals,
  setPermissions,
  setWebhook,
  showApproval,
  waitForApproval,
  withdrawApproval,
} from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  Actor,
  askingTools,
  codeOf,
  hold,
  inBothModes,
  invite,
  localSource,
  PASSWORD,
} from './harness/index.ts';

inBothModes((sluice) => {
  let source;

  const join = (name) => invite(sluice.owner, name);

  beforeAll(async () => {
    source = localSource({ tools: askingTools('send', 'post') });
    await sluice.owner.add('mail', source);
  });

  test("a member sees and decides only their own agents' approvals, and an admin anyone's", async () => {
    const [member, colleague] = [await join('member'), await join('colleague')];
    const agent = await member.agent('own');
    const [send, post] = [await hold(agent, 'mail__send'), await hold(agent, 'mail__post')];
    expect(await colleague.all(listApprovals)).toEqual([]);
    for (const operation of [showApproval, approveCall, denyCall]) {
      expect(await codeOf(colleague.run(operation, { id: send }))).toBe('approval_not_found');
    }
    expect(await member.all(listApprovals)).toHaveLength(2);
    await member.run(approveCall, { id: send, for: 'always' });
    await sluice.owner.run(approveCall, { id: post });

    expect(await colleague.all(listStandingApprovals)).toEqual([]);
    expect(await codeOf(colleague.run(withdrawApproval, { id: send }))).toBe('approval_not_found');
    await Promise.all([agent.call('mail__send'), agent.call('mail__post')]);
    await member.run(withdrawApproval, { id: send });
    await hold(agent, 'mail__send');
    expect(await codeOf(member.run(setWebhook, { url: 'https://127.0.0.1/hook' }))).toBe('forbidden');
  });

  test.each([
    ['reader', { role: 'reader' }],
    ['narrowed', { role: 'operator', tools: ['post'] }],
  ])('an owner whose grants no longer cover the tool cannot decide: %s', async (person, grant) => {
    const member = await join(person);
    const id = await hold(await member.agent(`of-${person}`), 'mail__send');
    await sluice.owner.run(changeMember, { person, grants: [{ source: 'mail', ...grant }] });
    expect(await codeOf(member.run(approveCall, { id }))).toBe('forbidden');
    await sluice.owner.run(changeMember, { person, grants: [{ source: 'mail', role: 'explorer' }] });
    await eventually(() => member.run(approveCall, { id }));
  });

  test('a stored token can look, but deciding needs the password', async () => {
    const member = await join('careful');
    const id = await hold(await member.agent('watched'), 'mail__send');
    const { token } = await member.run(createSession, {
      name: 'careful',
      password: PASSWORD,
      session: 'stored',
    });
    const stored = new Actor(sluice, token);
    expect(await stored.all(listApprovals)).toMatchObject([{ id }]);
    for (const operation of [approveCall, denyCall]) {
      expect(await codeOf(stored.run(operation, { id }))).toBe('sign_in_required');
    }
    await sluice.succeed(`approval approve ${id} --password-env PASSWORD`, { SLUICE_TOKEN: token, PASSWORD });
    expect(await stored.run(showApproval, { id })).toMatchObject({
      status: 'approved',
      decidedBy: 'careful',
    });
  });

  test("a member's own call is held like an agent's", async () => {
    const member = await join('direct');
    const id = await hold(member, 'mail__send');
    await member.run(approveCall, { id });
    expect(await codeOf(member.run(waitForApproval, { id }))).toBe('ok');
  });

  test('a rule that blocks the tool wins over any approval', async () => {
    const agent = await sluice.owner.agent('blocked');
    const id = await hold(agent, 'mail__post');
    await sluice.owner.run(approveCall, { id, for: 'always' });
    await sluice.owner.run(setPermissions, { slug: 'mail', rules: { blockedTools: ['^post$'] } });
    const before = source.calls().length;
    expect(await codeOf(agent.run(waitForApproval, { id }))).toBe('tool_not_found');
    expect(await codeOf(agent.call('mail__post'))).toBe('tool_not_found');
    expect(source.calls()).toHaveLength(before);
  });
});
