import { beforeAll, expect, test } from '@jest/globals';
import { createWorkspace, setWebhook, testWebhook } from '@sluice/contracts';
import { eventually } from '@sluice/testing';
import {
  askingTools,
  hold,
  inBothModes,
  localSource,
  newCertificate,
  readStored,
  WEBHOOK_PATH,
  webhookReceiver,
} from './harness/index.ts';

inBothModes((sluice) => {
  const use = async (...script) => {
    const hook = await webhookReceiver(...script);
    await sluice.owner.run(setWebhook, { url: hook.url });
    return hook;
  };
  const failure = () => sluice.owner.run(testWebhook, {}).catch((error) => error);

  beforeAll(async () => {
    await sluice.owner.add('mail', localSource({ tools: askingTools('send', '<!channel> & `x`') }));
  });

  test('each new approval is announced once, with its link and without its arguments', async () => {
    const agent = await sluice.owner.agent('worker');
    const { url, received } = await webhookReceiver();
    await sluice.succeed('webhook set --url-env HOOK', { HOOK: url });
    const id = await hold(agent, 'mail__send', { note: 'confidential' });
    await hold(agent, 'mail__send', { note: 'confidential' });
    await eventually(() => expect(received).toHaveLength(1));
    await hold(
      agent,
      (await agent.toolNames()).find((name) => name.includes('channel')),
    );
    await eventually(() => expect(received).toHaveLength(2));
    await sluice.succeed('webhook test');

    expect(received).toHaveLength(3);
    expect(received[0]).toMatchObject({ path: WEBHOOK_PATH, type: 'application/json' });
    for (const part of ['worker', 'mail__send', `${sluice.url}/w/default/approvals/${id}`]) {
      expect(received[0].text).toContain(part);
    }
    expect(JSON.stringify(received)).not.toMatch(/confidential|</);
  });

  test('a webhook that never answers does not delay the call', async () => {
    const unanswered = [];
    await use((response) => unanswered.push(response));
    await hold(await sluice.owner.agent('hasty'), 'mail__send');
    await eventually(() => expect(unanswered).toHaveLength(1));
    expect(unanswered[0].closed).toBe(false);
  });

  test('a message is sent again when the webhook asks for a pause', async () => {
    const { received } = await use((response, n) =>
      response.writeHead(n === 1 ? 429 : 200, { 'retry-after': '1' }).end(),
    );
    await sluice.owner.run(testWebhook, {});
    expect(received).toHaveLength(2);
  });

  test('a failed test names its cause, and no redirect is followed', async () => {
    const elsewhere = await webhookReceiver();
    await use((response) => response.writeHead(307, { location: elsewhere.url }).end());
    expect(await failure()).toMatchObject({
      code: 'webhook_failed',
      message: expect.stringContaining('redirect'),
    });
    expect(elsewhere.received).toEqual([]);

    await use((response) => response.writeHead(404).end(`No such hook: ${WEBHOOK_PATH}`));
    expect(await sluice.cli('webhook test')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('HTTP 404'),
    });

    await use(undefined, await newCertificate('stranger'));
    expect((await failure()).message).toContain('NODE_EXTRA_CA_CERTS');
  });

  test('an address without HTTPS is refused, and the earlier one stays', async () => {
    const { url, received } = await use();
    const plain = { url: url.replace('https', 'http'), allowPrivateNetworkHttp: true };
    await expect(sluice.owner.run(setWebhook, plain)).rejects.toMatchObject({ code: 'insecure_credential' });
    await sluice.owner.run(testWebhook, {});
    expect(received).toHaveLength(1);
  });

  test('a webhook belongs to one workspace, and can be cleared', async () => {
    await use();
    await sluice.owner.run(createWorkspace, { slug: 'other' });
    await expect(sluice.owner.in('other').run(testWebhook, {})).rejects.toMatchObject({
      code: 'webhook_not_set',
    });
    await sluice.succeed('webhook clear');
    expect(await failure()).toMatchObject({ code: 'webhook_not_set' });
  });

  test('the address is in no file, log or output', async () => {
    await use();
    const everything = [
      ...Object.values(await readStored(sluice)),
      sluice.printed,
      JSON.stringify(await sluice.owner.audit()),
    ];
    expect(everything.filter((each) => each.includes(WEBHOOK_PATH))).toEqual([]);
  });
});
