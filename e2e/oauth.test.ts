import { createServer } from 'node:https';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import {
  disconnectClient,
  giveConsent,
  listClients,
  listKeys,
  refuseConsent,
  setAgentGrants,
  showConsent,
} from '@sluice/contracts';
import { serveOnLoopback, temporaryFolder } from '@sluice/testing';
import {
  askingTools,
  codeOf,
  connect,
  http,
  inBothModes,
  invite,
  localSource,
  runSql,
  setUpAs,
  signInAs,
  trustedCertificate,
} from './harness/index.ts';
import { allow, consentIdOf, OAuthClient, REDIRECT_URI } from './harness/oauth-client.ts';
import { answerOf, INVALID_GRANT, PING, triesAt } from './harness/oauth-tries.ts';

inBothModes((sluice) => {
  let admin, client, other;

  const { statusOf, refused } = triesAt(sluice);
  const sql = (text) => runSql(sluice, 'auth', text);

  beforeAll(async () => {
    admin = await setUpAs(sluice, 'lead');
    other = localSource();
    await admin.add('notes', localSource({ tools: [{ name: 'echo' }, ...askingTools('send')] }));
    await admin.add('other', other);
    client = await OAuthClient.register(sluice);
  });

  test.each(['/mcp', '/mcp/notes', '/mcp/unknown'])(
    'the 401 at %s leads to the authorization server',
    async (path) => {
      const { headers } = await sluice.http(path, { body: PING });
      const metadata = await http(/resource_metadata="([^"]+)"/.exec(headers['www-authenticate'])[1]);
      expect(metadata.json).toMatchObject({
        resource: sluice.url + path,
        authorization_servers: [sluice.url],
      });
      expect((await sluice.http('/.well-known/oauth-authorization-server')).json).toMatchObject({
        issuer: sluice.url,
        authorization_endpoint: `${sluice.url}/authorize`,
        code_challenge_methods_supported: ['S256'],
      });
    },
  );

  // A team has a public URL, and so only one name.
  if (sluice.mode !== 'team') {
    test('a client that was given localhost finds that name in the metadata, and may ask for it', async () => {
      const resource = `${sluice.url.replace('127.0.0.1', 'localhost')}/mcp`;
      const { json } = await sluice.http('/.well-known/oauth-protected-resource/mcp', {
        headers: { host: new URL(resource).host },
      });
      expect(json.resource).toBe(resource);
      expect(await statusOf(await client.connect(admin, { resource }))).toBe(200);
    });
  }

  describe('what real clients send is accepted:', () => {
    const DEVICE_CODE = 'urn:ietf:params:oauth:grant-type:device_code';
    const CURSOR = 'cursor://anysphere.cursor-mcp/oauth/callback';
    const CLAUDE = 'https://claude.ai/api/mcp/auth_callback';
    test.each([
      ['a scope in the registration', { scope: 'mcp:tools other' }, () => ({ scope: 'mcp' })],
      ['another loopback port', {}, () => ({ redirect_uri: 'http://127.0.0.1:2/callback' })],
      [
        'another port of localhost',
        { redirect_uris: ['http://localhost:1/callback'], application_type: 'web' },
        () => ({ redirect_uri: 'http://localhost:2/callback' }),
      ],
      ["Cursor's scheme", { redirect_uris: [CURSOR] }, () => ({ redirect_uri: CURSOR })],
      [
        'the device-code grant',
        { grant_types: ['authorization_code', 'refresh_token', DEVICE_CODE] },
        () => ({}),
      ],
      [
        'a site with a client secret',
        { redirect_uris: [CLAUDE], token_endpoint_auth_method: 'client_secret_post' },
        () => ({ redirect_uri: CLAUDE }),
      ],
      ['no scope, no resource and no offline_access', {}, () => ({})],
      ['scopes that Sluice lacks', {}, () => ({ scope: 'openid offline_access', prompt: 'consent' })],
      ['the resource twice', {}, () => ({ resource: [`${sluice.url}/mcp`, `${sluice.url}/mcp`] })],
      ['the resource with a final slash', {}, () => ({ resource: `${sluice.url}/mcp/` })],
      ['the origin as the resource', {}, () => ({ resource: `${sluice.url}/` })],
    ])('%s', async (_what, metadata, params) => {
      const real = await OAuthClient.register(sluice, metadata);
      const { resource, scope } = params();
      const refreshed = await real.refresh(await real.connect(admin, params()), { resource, scope });
      expect(refreshed.json).toMatchObject({ token_type: 'Bearer', expires_in: 3600, scope: 'mcp' });
      expect(await statusOf(refreshed.json)).toBe(200);
    });

    test('the same refresh token several times, which gives one successor', async () => {
      const tokens = await client.connect(admin);
      const atOnce = await Promise.all([1, 2, 3, 4].map(() => client.refresh(tokens)));
      const [first, ...rest] = [...atOnce, await client.refresh(tokens)].map(({ json }) => json);
      expect(rest).toEqual([first, first, first, first]);
      expect(first.refresh_token).not.toBe(tokens.refresh_token);
      expect(await statusOf((await client.refresh(first)).json)).toBe(200);
    });
  });

  test('a client may be described by a metadata document, but not at a private address of another host', async () => {
    let fetches = 0;
    const server = createServer(await trustedCertificate(), (_request, response) => {
      fetches++;
      response.end(
        JSON.stringify({
          client_id: id,
          client_name: 'Published',
          redirect_uris: ['http://127.0.0.1/callback'],
        }),
      );
    });
    let connections = 0;
    server.on('connection', () => connections++);
    const host = `127.0.0.1:${await serveOnLoopback(server)}`;
    const id = `https://${host}/client.json`;

    const elsewhere = new OAuthClient(sluice, id.replace('127.0.0.1', 'localhost'));
    await expect(consentIdOf(elsewhere.authorizeUrl())).rejects.toThrow(/^400.*fetch failed/);
    expect(connections).toBe(0);
    await expect(consentIdOf(new OAuthClient(sluice, `${id}?other`).authorizeUrl())).rejects.toThrow(
      /does not match/,
    );

    fetches = 0;
    const published = new OAuthClient(sluice, id);
    const view = await admin.run(showConsent, { id: await consentIdOf(published.authorizeUrl()) });
    expect(view).toMatchObject({ client: 'Published', publisher: host, redirectHost: '127.0.0.1:1' });
    expect(await statusOf((await published.refresh(await published.connect(admin))).json)).toBe(200);
    // Each replica of auth keeps the document once it has fetched it.
    expect(fetches).toBeLessThanOrEqual(sluice.team?.of('auth').length ?? 1);
  });

  test('a token scoped to one source sees and calls only that one at /mcp, under its agent’s name', async () => {
    const holder = await client.connect(
      admin,
      {},
      { agent: 'Narrow one', sources: ['notes'], role: 'reader', profile: 'Work' },
    );
    await admin.run(setAgentGrants, { agent: 'Narrow one', grants: [{ source: null, role: 'operator' }] });
    const mcp = await connect(holder);
    expect((await mcp.toolNames()).filter((name) => name.includes('__'))).toEqual(['notes__echo']);
    const outcomes = ['notes__echo', 'notes__send', 'other__echo'].map((name) => codeOf(mcp.call(name)));
    expect(await Promise.all(outcomes)).toEqual(['ok', 'tool_not_found', 'tool_not_found']);
    expect(other.calls()).toEqual([]);
    expect((await mcp.call('call_tool', { name: 'whoami' })).structuredContent).toMatchObject({
      profile: 'Work',
    });
    const records = (await admin.audit()).filter(({ outcome }) => outcome === 'ok');
    expect(records).toContainEqual(
      expect.objectContaining({ tool: 'give_consent', person: 'lead', target: 'Narrow one' }),
    );
    expect(records).toContainEqual(
      expect.objectContaining({ tool: 'echo', source: 'notes', agent: 'Narrow one' }),
    );
  });

  test('a path prefix holds', async () => {
    const folder = temporaryFolder();
    for (const name of ['open', 'closed']) {
      mkdirSync(join(folder, name));
      writeFileSync(join(folder, name, 'note.txt'), `${name} words`);
    }
    await sluice.succeed(['folder', 'add', 'files', folder]);
    const holder = await client.connect(admin, {}, { agent: 'prefixed', sources: ['files'], path: 'open' });
    const mcp = await connect(holder);
    const read = async (name) =>
      JSON.stringify(await mcp.call('files__read', { path: `${name}/note.txt` }).catch(String));
    expect(await read('open')).toContain('open words');
    expect(await read('closed')).not.toContain('closed words');
  });

  test('a client that names no way to authenticate gets a secret, for HTTP Basic', async () => {
    const basic = await OAuthClient.register(sluice, { token_endpoint_auth_method: undefined });
    const form = {
      grant_type: 'authorization_code',
      code: await basic.code(admin),
      code_verifier: basic.verifier,
    };
    const redeemWith = (secret) =>
      sluice.http('/token', {
        body: new URLSearchParams(form).toString(),
        headers: {
          authorization: `Basic ${btoa(`${basic.id}:${secret}`)}`,
          'content-type': 'application/x-www-form-urlencoded',
        },
      });
    expect((await redeemWith('wrong')).status).toBe(401);
    expect(await statusOf((await redeemWith(basic.secret)).json)).toBe(200);
  });

  test('PKCE with S256 is required, also of a client with a secret', async () => {
    const confidential = await OAuthClient.register(sluice, {
      token_endpoint_auth_method: 'client_secret_post',
    });
    for (const params of [
      { code_challenge: undefined, code_challenge_method: undefined },
      { code_challenge_method: 'plain' },
    ])
      await expect(confidential.code(admin, params)).rejects.toThrow('error=invalid_request');
    const code = await confidential.code(admin);
    for (const verifier of [undefined, client.verifier])
      expect(await answerOf(confidential.redeem(code, { code_verifier: verifier }))).toMatchObject(
        INVALID_GRANT,
      );
    expect((await confidential.redeem(code, { client_secret: 'wrong' })).status).toBe(401);
    const { json: tokens } = await confidential.redeem(code);
    expect((await confidential.refresh(tokens)).status).toBe(200);
    expect((await confidential.refresh(tokens, { client_secret: 'wrong' })).status).toBe(401);
  });

  test('another redirect is refused, and no error is sent on to a site', async () => {
    for (const uri of ['https://elsewhere.example/callback', 'http://127.0.0.1:1/other'])
      await expect(client.code(admin, { redirect_uri: uri })).rejects.toThrow(/^400 .*invalid_redirect_uri/);
    expect(
      await answerOf(client.redeem(await client.code(admin), { redirect_uri: `${REDIRECT_URI}2` })),
    ).toMatchObject(INVALID_GRANT);
    for (const uri of [
      'http://elsewhere.example/',
      'javascript:alert(1)',
      'ms-msdt:x',
      'https://a.example@b.example/',
    ])
      await expect(OAuthClient.register(sluice, { redirect_uris: [uri] })).rejects.toThrow(
        /^400.*invalid_redirect_uri/,
      );
    const site = await OAuthClient.register(sluice, { redirect_uris: ['https://elsewhere.example/'] });
    await expect(site.code(admin, { redirect_uri: undefined, response_type: 'token' })).rejects.toThrow(
      /^400 Sluice cannot/,
    );
  });

  test("consent needs a sign-in and that session's CSRF token, and is given once", async () => {
    const id = await consentIdOf(client.authorizeUrl({ state: 'kept' }));
    const { csrfToken } = await admin.run(showConsent, { id });
    const input = { id, csrfToken, agent: 'once', role: 'reader' };
    const otherSession = await signInAs(sluice, 'lead');
    const attempts = [
      [admin, { ...input, csrfToken: undefined }, 'invalid_input'],
      [admin, { ...input, csrfToken: '' }, 'forbidden'],
      [otherSession, input, 'forbidden'],
      [sluice.owner, input, 'sign_in_required'],
      [await admin.agent('keyed'), input, 'person_required'],
      [admin, { ...input, sources: ['notes'], path: 'docs' }, 'invalid_input'],
    ];
    for (const [actor, sent, code] of attempts)
      await expect(actor.run(giveConsent, sent)).rejects.toMatchObject({ code });
    const { searchParams } = new URL((await admin.run(giveConsent, input)).redirectTo);
    expect(Object.fromEntries(searchParams)).toEqual({
      code: expect.any(String),
      state: 'kept',
      iss: sluice.url,
    });
    for (const [operation, sent] of [
      [giveConsent, input],
      [refuseConsent, { id, csrfToken }],
    ])
      await expect(admin.run(operation, sent)).rejects.toMatchObject({ code: 'consent_not_found' });
  });

  test('a member connects, sees and disconnects only their own', async () => {
    const member = await invite(admin, 'member', { grants: [{ source: 'notes', role: 'reader' }] });
    await expect(allow(member, client.authorizeUrl())).rejects.toMatchObject({ code: 'forbidden' });
    const theirs = await client.connect(member, {}, { agent: 'theirs', role: 'operator' });
    expect((await (await connect(theirs)).toolNames()).filter((name) => name.includes('__'))).toEqual([
      'notes__echo',
    ]);
    const listed = await member.all(listClients);
    expect(listed).toMatchObject([
      { client: 'By hand', agent: 'theirs', owner: 'member', redirectHost: '127.0.0.1:1' },
    ]);
    expect(await member.all(listKeys)).toEqual([]);
    const [{ id }] = await admin.all(listClients);
    await expect(member.run(disconnectClient, { id })).rejects.toMatchObject({ code: 'client_not_found' });
    expect(await sluice.succeed('client list')).toContain(listed[0].id);
    await sluice.succeed(`client disconnect ${listed[0].id}`);
    await refused(theirs);
    expect(await member.all(listClients)).toEqual([]);
  });

  test('registrations are bounded in size and, for each address, in number', async () => {
    await expect(OAuthClient.register(sluice, { client_name: 'x'.repeat(20_000) })).rejects.toThrow(/^413/);
    await sql("UPDATE auth_attempts SET used = 199 WHERE id LIKE 'registration %'");
    await OAuthClient.register(sluice);
    await expect(OAuthClient.register(sluice)).rejects.toThrow(/^429.*SLUICE_OAUTH_REQUESTS_PER_ADDRESS/);
    expect(await statusOf(await client.connect(admin))).toBe(200);
  });
});
