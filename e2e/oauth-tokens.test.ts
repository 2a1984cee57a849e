import { beforeAll, expect, test } from '@jest/globals';
import { createPasswordReset, removeAgent, resetPassword } from '@sluice/contracts';
import {
  Actor,
  inBothModes,
  invite,
  localSource,
  openSession,
  readStored,
  runSql,
  setUpAs,
  tokenOf,
  toolCall,
  visitor,
} from './harness/index.ts';
import { expireAccessTokens, OAuthClient } from './harness/oauth-client.ts';
import { answerOf, INVALID_GRANT, PING, triesAt } from './harness/oauth-tries.ts';

inBothModes((sluice) => {
  let admin, client;

  const { statusOf, refused } = triesAt(sluice);
  const sql = (text) => runSql(sluice, 'auth', text);
  const revision = () => sql('SELECT value FROM auth_revision');

  beforeAll(async () => {
    admin = await setUpAs(sluice, 'lead');
    for (const slug of ['notes', 'other']) await admin.add(slug, localSource({ tools: [{ name: 'echo' }] }));
    client = await OAuthClient.register(sluice);
  });

  test('a session survives a refresh, which clears no cache, and the old token still expires', async () => {
    const first = await client.connect(admin);
    const post = await openSession(first);
    const before = await revision();
    const { json } = await client.refresh(first);
    expect(await revision()).toEqual(before);
    expect(
      (await post(toolCall('notes__echo'), new Actor(sluice, json.access_token))).json.result
        .structuredContent,
    ).toMatchObject({ tool: 'echo' });
    await expireAccessTokens(sluice);
    await refused(first);
    expect((await post(PING)).headers['www-authenticate']).toContain('error="invalid_token"');
  });

  test('a token works only for its audience', async () => {
    const forAll = await client.connect(admin);
    const forNotes = await client.connect(admin, { resource: `${sluice.url}/mcp/notes` });
    const statuses = (tokens) =>
      Promise.all(
        ['/mcp', '/mcp/notes', '/mcp/other', '/api/v1/workspaces/default/tools/notes__echo/call'].map(
          (path) => statusOf(tokens, path),
        ),
      );
    expect(await statuses(forAll)).toEqual([200, 200, 200, 401]);
    expect(await statuses(forNotes)).toEqual([401, 200, 401, 401]);
    expect((await client.refresh(forNotes, { resource: `${sluice.url}/mcp` })).json.error).toBe(
      'invalid_target',
    );
    expect(await statusOf({ access_token: forAll.refresh_token })).toBe(401);
    for (const resource of [
      'https://elsewhere.example/mcp',
      [`${sluice.url}/mcp/notes`, `${sluice.url}/mcp/other`],
    ])
      await expect(client.code(admin, { resource })).rejects.toThrow('invalid_target');
    await expect(
      client.code(admin, { resource: `${sluice.url}/mcp/notes` }, { sources: ['other'] }),
    ).rejects.toMatchObject({ code: 'invalid_input' });
  });

  test('a reused code is refused, and ends what it gave', async () => {
    const code = await client.code(admin);
    const { json: tokens } = await client.redeem(code);
    expect(await statusOf(tokens)).toBe(200);
    expect(await answerOf(client.redeem(code))).toMatchObject(INVALID_GRANT);
    await refused(tokens);

    const raced = await client.code(admin);
    const replies = await Promise.all([1, 2, 3].map(() => client.redeem(raced)));
    expect(replies.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(1);
  });

  test('a late replay of a refresh token ends the connection, and is recorded', async () => {
    const first = await client.connect(admin, {}, { agent: 'replayed' });
    const { json: second } = await client.refresh(first);
    expect(await statusOf(second)).toBe(200);
    const earlier = new Date(Date.now() - 121_000).toISOString();
    await sql(`UPDATE auth_oauth_records SET "consumedAt" = '${earlier}' WHERE "consumedAt" IS NOT NULL`);
    expect(await answerOf(client.refresh(first))).toMatchObject(INVALID_GRANT);
    await refused(second);
    expect(await answerOf(client.refresh(second))).toMatchObject(INVALID_GRANT);
    expect((await admin.audit()).at(-1)).toMatchObject({
      tool: 'reuse_token',
      agent: 'replayed',
      outcome: 'refused',
    });
  });

  test.each([
    ['revoking its refresh token', (tokens) => client.post('/revoke', { token: tokens.refresh_token })],
    ['revoking its access token', (tokens) => client.post('/revoke', { token: tokens.access_token })],
    ['removing its agent', () => admin.run(removeAgent, { agent: 'ending' })],
  ])('%s ends a connection, also within the grace', async (_what, end) => {
    const first = await client.connect(admin, {}, { agent: 'ending' });
    const { json: second } = await client.refresh(first);
    await (await OAuthClient.register(sluice)).post('/revoke', { token: second.refresh_token });
    expect(await statusOf(second)).toBe(200);
    await end(second);
    await refused(second);
    for (const tokens of [first, second])
      expect(await answerOf(client.refresh(tokens))).toMatchObject(INVALID_GRANT);
  });

  test("a password reset disconnects that person's clients, and nobody else's", async () => {
    const theirs = await client.connect(await invite(admin, 'robbed'), {}, { agent: 'planted' });
    const own = await client.connect(admin);
    expect(await statusOf(theirs)).toBe(200);
    const { link } = await admin.run(createPasswordReset, { person: 'robbed' });
    await visitor(sluice).run(resetPassword, { token: tokenOf(link), password: 'a brand new password' });
    await refused(theirs);
    expect(await answerOf(client.refresh(theirs))).toMatchObject(INVALID_GRANT);
    expect(await statusOf(own)).toBe(200);
  });

  test('no code, token or client secret is stored or logged', async () => {
    const confidential = await OAuthClient.register(sluice, {
      token_endpoint_auth_method: 'client_secret_post',
    });
    const code = await confidential.code(admin);
    const { json: first } = await confidential.redeem(code);
    const { json: second } = await confidential.refresh(first);
    const kept = Object.values(await readStored(sluice)).join('') + sluice.printed;
    expect(kept).toContain(confidential.id);
    expect(sluice.printed).not.toMatch(/^oidc-provider/m);
    const secrets = [
      confidential.secret,
      code,
      ...[first, second].flatMap((t) => [t.access_token, t.refresh_token]),
    ];
    expect(secrets.filter((secret) => !secret || kept.includes(secret))).toEqual([]);
  });

  test('a client that refreshes in a loop is slowed, and loses nothing', async () => {
    const { json: tokens } = await client.refresh(await client.connect(admin));
    const count = (used) => sql(`UPDATE auth_attempts SET used = ${used} WHERE id LIKE 'oauth%'`);
    await count(100);
    expect((await client.refresh(tokens)).json.error_description).toContain('SLUICE_REFRESHES_PER_CLIENT');
    await count(0);
    expect(await statusOf((await client.refresh(tokens)).json)).toBe(200);
  });
});
