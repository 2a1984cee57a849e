import { createServer } from 'node:http';
import { beforeAll, expect, test } from '@jest/globals';
import * as current from '@modelcontextprotocol/client';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { listClients, setSso } from '@sluice/contracts';
import { eventually, freePort, onCleanUp, serveOnLoopback, temporaryFolder } from '@sluice/testing';
import { expectAccessible } from '../harness/accessibility.ts';
import { button, enter, heading, HTML, inChromium, letBrowserVisit, PHONE } from '../harness/browser.ts';
import { http, localSource, projectFile, setUpAs } from '../harness/index.ts';
import { expireAccessTokens, OAuthClient } from '../harness/oauth-client.ts';
import { ssoProvider } from '../harness/sso-provider.ts';
import { OWNER } from './sign-in.ts';

const INFO = { name: 'e2e', version: '1.0.0' };

/** Where a client on this machine waits for the browser. */
async function loopbackRedirect() {
  const answers = [];
  const server = createServer((request, response) => {
    if (request.url.startsWith('/callback')) answers.push(new URL(request.url, origin).searchParams);
    response.end('done');
  });
  const origin = `http://127.0.0.1:${await serveOnLoopback(server)}`;
  letBrowserVisit(origin);
  const answer = () => eventually(() => (expect(answers).toHaveLength(1), answers[0]));
  return { uri: `${origin}/callback`, answer };
}

/** What either SDK wants of its host application. */
function memoryProvider(name, redirectUrl) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: {
      client_name: name,
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    redirectToAuthorization: (url) => void (kept.link = url.href),
  };
}

inChromium((sluice, open) => {
  let admin;

  const consentPage = async (link, options) => {
    const page = await open(link, options);
    await enter(page, OWNER);
    await button(page, 'Allow').waitFor();
    return page;
  };
  const connectionOf = async (agent) => (await admin.all(listClients)).find((each) => each.agent === agent);
  const expectCallsThroughRefresh = async (client, tool, agent) => {
    const call = async () =>
      expect((await client.callTool({ name: tool, arguments: {} })).structuredContent).toMatchObject({
        tool: 'echo',
      });
    await call();
    const { id, expiresAt } = await connectionOf(agent);
    await expireAccessTokens(sluice);
    await eventually(async () => {
      await call();
      expect((await connectionOf(agent)).expiresAt).not.toBe(expiresAt);
    });
    expect((await admin.audit()).at(-1)).toMatchObject({ tool: 'echo', agent, credentialId: id });
  };

  beforeAll(async () => {
    admin = await setUpAs(sluice, OWNER.name);
    for (const slug of ['notes', 'other']) await admin.add(slug, localSource({ tools: [{ name: 'echo' }] }));
  });

  test.each([
    [
      'SDK 1.32',
      '/mcp',
      'notes__echo',
      () => new OlderClient(INFO),
      OlderTransport,
      (answer) => answer.get('code'),
    ],
    [
      'SDK 2.6',
      '/mcp/notes',
      'echo',
      () => new current.Client(INFO, { versionNegotiation: { mode: 'auto' } }),
      current.StreamableHTTPClientTransport,
      (answer) => answer,
    ],
  ])(
    '%s goes from the address %s through consent to a call, and on through a refresh',
    async (name, path, tool, newClient, Transport, forFinish) => {
      const redirect = await loopbackRedirect();
      const authProvider = memoryProvider(name, redirect.uri);
      const newTransport = () => new Transport(new URL(sluice.url + path), { authProvider });
      const first = newTransport();
      await expect(newClient().connect(first)).rejects.toThrow(/unauthorized/i);

      const page = await consentPage(authProvider.kept.link);
      await page.getByText(new URL(redirect.uri).host).waitFor();
      await button(page, 'Allow').click();
      await first.finishAuth(forFinish(await redirect.answer()));
      const client = newClient();
      onCleanUp(() => client.close());
      await client.connect(newTransport());
      await expectCallsThroughRefresh(client, tool, name);
      await client.close();
    },
  );

  test('so does mcp-remote, with the sources, role and profile that the person chose', async () => {
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [
        projectFile('node_modules/mcp-remote/dist/proxy.js'),
        `${sluice.url}/mcp`,
        String(await freePort()),
        '--host',
        '127.0.0.1',
        '--auth-timeout',
        '120',
      ],
      // The test opens the link itself.
      env: { MCP_REMOTE_CONFIG_DIR: temporaryFolder(), BROWSER: 'true' },
      stderr: 'pipe',
    });
    let printed = '';
    transport.stderr.on('data', (text) => (printed += text));
    const client = new OlderClient(INFO);
    onCleanUp(() => client.close());
    const connecting = client.connect(transport, { timeout: 150_000 });
    const linkLine = /^http\S+\/authorize\?\S+\n/m;
    await eventually(() => expect(printed).toMatch(linkLine), 90_000);
    const link = new URL(linkLine.exec(printed)[0]);
    letBrowserVisit(new URL(link.searchParams.get('redirect_uri')).origin);

    const page = await consentPage(link.href, PHONE);
    await page.getByLabel('Agent name').fill('bridge');
    await page.getByLabel('All that you may use').uncheck();
    await page.getByLabel('notes').check();
    await page.getByLabel('Role').selectOption('reader');
    await page.getByLabel('Profile').fill('Work');
    await expectAccessible(page, 'consent');
    await button(page, 'Allow').click();
    await connecting;
    expect(await connectionOf('bridge')).toMatchObject({
      scope: [{ source: 'notes', role: 'reader' }],
      profile: 'Work',
    });
    await expectCallsThroughRefresh(client, 'notes__echo', 'bridge');
    await client.close();
  });

  test("a client's name stays text, a person can deny it, and can disconnect it later", async () => {
    const redirect = await loopbackRedirect();
    const client = await OAuthClient.register(sluice, { client_name: HTML });
    const page = await consentPage(client.authorizeUrl({ redirect_uri: redirect.uri }));
    await page.getByText(HTML).waitFor();
    const answered = page.url();
    await button(page, 'Deny').click();
    expect((await redirect.answer()).get('error')).toBe('access_denied');
    await page.getByText('done').waitFor();
    await page.goto(answered);
    await page.getByText('answered already').waitFor();

    const { token } = await client.connect(admin);
    await page.goto('/w/default/agents/clients');
    const row = page.getByRole('listitem').filter({ hasText: HTML });
    await row.getByRole('button', { name: 'Disconnect' }).click();
    await button(page, 'Disconnect').click();
    await row.waitFor({ state: 'detached' });
    await eventually(async () => expect((await http(`${sluice.url}/mcp`, { token })).status).toBe(401));
  });

  test('single sign-on leads back to the consent page, and counts as a sign-in there', async () => {
    const provider = await ssoProvider(sluice);
    letBrowserVisit(provider.settings.issuer);
    await admin.run(setSso, provider.settings);
    const redirect = await loopbackRedirect();
    const client = await OAuthClient.register(sluice);
    const page = await open(client.authorizeUrl({ redirect_uri: redirect.uri }), { ignoreHTTPSErrors: true });
    await button(page, 'Use single sign-on').click();
    await page.getByText('You are signed in as first@example.com').waitFor();
    await button(page, 'Allow').click();
    expect((await redirect.answer()).has('code')).toBe(true);

    await heading(await open('/sso?code=foreign&state=foreign'), 'You are not signed in').waitFor();
  });
});
