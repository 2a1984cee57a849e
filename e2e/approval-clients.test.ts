import { beforeAll, describe, expect, test } from '@jest/globals';
import { approveCall, listApprovals, showApproval } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  askingTools,
  CLIENTS,
  connect,
  hold,
  inBothModes,
  localSource,
  openSession,
  refusal,
  toolCall,
} from './harness/index.ts';

const OPENS_LINKS = { capabilities: { elicitation: { url: {} } } };
const [MODERN] = CLIENTS.slice(-1);

inBothModes((sluice) => {
  let agent, source;
  const approve = (id) => sluice.owner.run(approveCall, { id });
  const linkTo = (id) => `${sluice.url}/w/default/approvals/${id}`;
  const heldId = async (input) =>
    (await sluice.owner.all(listApprovals)).find(
      (each) => JSON.stringify(each.arguments) === JSON.stringify(input),
    ).id;
  const recordsOf = async (id) => (await sluice.owner.audit()).filter(({ target }) => target === id);

  beforeAll(async () => {
    source = localSource({ tools: askingTools('send') });
    await sluice.owner.add('mail', source);
    agent = await sluice.owner.agent('worker');
  });

  describe.each(CLIENTS)('%s', (name) => {
    test('without URL elicitation reads the id, the link and what to do next', async () => {
      const client = await connect(agent, name, { capabilities: { elicitation: {} } });
      const input = { plain: name };
      const held = await client.call('mail__send', input);
      const id = await heldId(input);
      expect(held).toMatchObject(refusal('approval_required'));
      expect(held.content[0].text).toContain(linkTo(id));
      expect(held.content[0].text).toContain(`wait_for_approval with {"id": "${id}"}`);

      const waiting = client.call('wait_for_approval', { id });
      await approve(id);
      expect((await waiting).structuredContent.input).toEqual(input);
    });

    test("at a source's own address is told to repeat the call", async () => {
      const client = await connect(agent, name, { path: '/mcp/mail' });
      const input = { own: name };
      const { text } = (await client.call('send', input)).content[0];
      expect(text).toContain('repeat the call');
      expect(text).not.toContain('wait_for_approval');
      await approve(await heldId(input));
      expect((await client.call('send', input)).structuredContent.input).toEqual(input);
    });

    test('can cancel a wait, which leaves the approval unused', async () => {
      const client = await connect(agent, name);
      const id = await hold(agent, 'mail__send', { cancelled: name });
      await expect(
        client.call('wait_for_approval', { id }, { signal: AbortSignal.timeout(1000) }),
      ).rejects.toThrow();
      await eventually(async () => expect((await recordsOf(id)).at(-1).outcome).toBe('cancelled'));
      await approve(id);
      expect(await sluice.owner.run(showApproval, { id })).toMatchObject({ status: 'approved' });
    });
  });

  test.each(CLIENTS.slice(0, -1))(
    '%s with URL elicitation is asked to open the link, and told of the decision',
    async (name) => {
      const client = await connect(agent, name, OPENS_LINKS);
      const notices = [];
      client.sdk.fallbackNotificationHandler = async (notice) => void notices.push(notice);
      const input = { elicited: name };
      const error = await client.call('mail__send', input).catch((thrown) => thrown);
      const id = await heldId(input);
      expect(error).toMatchObject({
        code: -32_042,
        elicitations: [{ mode: 'url', url: linkTo(id), elicitationId: id }],
      });
      await approve(id);
      await eventually(() =>
        expect(notices).toMatchObject([
          { method: 'notifications/elicitation/complete', params: { elicitationId: id } },
        ]),
      );
      expect((await client.call('mail__send', input)).structuredContent.input).toEqual(input);
    },
  );

  test(`${MODERN} opens the link, and its call returns once the person has decided`, async () => {
    const client = await connect(agent, MODERN, OPENS_LINKS);
    const opened = [];
    client.sdk.setRequestHandler('elicitation/create', ({ params }) => {
      opened.push(params.url);
      return { action: 'accept' };
    });
    const input = { elicited: MODERN };
    const result = client.call('mail__send', input);
    const id = await eventually(() => heldId(input));
    await eventually(async () => expect(await recordsOf(id)).toHaveLength(2));
    await approve(id);
    expect((await result).structuredContent.input).toEqual(input);
    expect(opened).toEqual([linkTo(id)]);
  });

  test(`${MODERN} is not asked again after it declines, and accepting approves nothing`, async () => {
    const client = await connect(agent, MODERN, OPENS_LINKS);
    const answers = ['decline', 'accept'];
    client.sdk.setRequestHandler('elicitation/create', () => ({ action: answers.shift() }));
    const before = source.calls().length;
    expect(await client.call('mail__send')).toMatchObject(refusal('approval_required'));
    await expect(client.call('mail__send', {}, { signal: AbortSignal.timeout(1500) })).rejects.toThrow();
    expect(source.calls()).toHaveLength(before);
    expect(await sluice.owner.run(showApproval, { id: await heldId({}) })).toMatchObject({
      status: 'pending',
    });
  });

  test("another agent cannot use an agent's session to spend its approval", async () => {
    const post = await openSession(agent);
    const call = toolCall('mail__send', { session: true });
    await approve((await post(call)).json.result._meta['sluice/error'].approvalId);
    expect((await post(call, await sluice.owner.agent('other'))).status).toBe(404);
    expect((await post(call)).json.result.structuredContent.input).toEqual({ session: true });
  });
});
