import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import {
  acceptChanges,
  addSource,
  approveCall,
  explain,
  finishSignIn,
  showApproval,
  showReview,
  signInToSource,
  signOutOfSource,
  testSource,
  waitForApproval,
} from '@sluice/contracts';
import { eventually, freePort, temporaryFolder } from '@sluice/testing';
import {
  comeBack,
  connect,
  consentAs,
  hold,
  http,
  inBothModes,
  invite,
  linkOf,
  remoteSource,
  signInAt,
  SignInProvider,
  Sluice,
} from './harness/index.ts';
import { accountOf, signInSources, statusOf } from './harness/sign-in-sources.ts';

const OPERATOR = { role: 'operator' };

function googleFile(shape, provider) {
  const file = join(temporaryFolder(), 'client.json');
  const client = {
    client_id: shape,
    client_secret: `${shape}-secret`,
    auth_uri: `${provider.origin}/authorize`,
  };
  provider.metadata = { registration_endpoint: undefined };
  provider.clients.set(shape, { secret: client.client_secret });
  writeFileSync(file, `\uFEFF${JSON.stringify({ [shape]: client })}`);
  return file;
}

inBothModes((sluice) => {
  const { addServer, addSignedIn, secretsInTheClear } = signInSources(sluice);
  let agent, member, membersAgent;

  /** Runs `sluice mcp login`, and plays its browser. */
  async function login(provider, account, args, change = () => {}) {
    const command = sluice.spawn(['mcp', 'login', ...args]);
    const link = await linkOf(command);
    const { headers } = await http(link);
    expect((await http(link)).status).toBe(404);
    const callback = provider.approve(headers.location, account);
    change(callback.searchParams);
    const page = await comeBack({ callback, cookie: headers['set-cookie'][0].split(';')[0] });
    return { page, ...(await command.ended()) };
  }

  beforeAll(async () => {
    agent = await sluice.owner.agent('worker', OPERATOR);
    member = await invite(sluice.owner, 'member', { grants: [{ source: null, role: 'operator' }] });
    membersAgent = await member.agent('theirs', OPERATOR);
  });

  test('a server added by its address is signed in to under two profiles, each with its own account and tools', async () => {
    const provider = await SignInProvider.start();
    provider.tools = { office: ['payroll'], home: ['recipes'] };
    const added = await sluice.succeed(`mcp add tracker --url ${provider.url}`);
    expect(added).toMatch(/needs_auth[^]*sluice mcp login tracker/);

    expect(await login(provider, 'office', ['tracker', '--profile', 'Work'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('connected, 2 tools'),
    });
    await signInAt(sluice.owner, provider, 'home', { slug: 'tracker', profile: 'Personal' });
    expect(provider.counts).toMatchObject({ registrations: 1, sessions: 2 });

    const work = await sluice.owner.agent('at-work', { ...OPERATOR, profile: 'work' });
    const home = await sluice.owner.agent('at-home', { ...OPERATOR, profile: 'Personal' });
    expect([await accountOf(work, 'tracker'), await accountOf(home, 'tracker')]).toEqual(['office', 'home']);
    for (const [actor, own] of [
      [work, 'tracker__payroll'],
      [home, 'tracker__recipes'],
    ]) {
      const { tools } = await (await connect(actor)).sdk.listTools();
      expect(tools.map(({ name }) => name).filter((name) => name.includes('__'))).toEqual([
        'tracker__whoami',
        own,
      ]);
    }
    expect([await statusOf(work, 'tracker'), await statusOf(agent, 'tracker')]).toEqual([
      'connected',
      'needs_auth',
    ]);
    expect((await sluice.cli('mcp doctor tracker')).code).toBe(1);
    expect(await sluice.succeed('mcp list --profile Work')).toMatch(/tracker.*connected/);
    expect(await sluice.succeed('tools --profile Work')).toContain('tracker__payroll');
    await sluice.succeed('mcp doctor tracker', { SLUICE_PROFILE: 'Personal' });
    await expect(work.run(testSource, { slug: 'tracker', profile: 'Personal' })).rejects.toMatchObject({
      code: 'forbidden',
    });

    provider.tools.office.push('hire');
    await work.run(testSource, { slug: 'tracker' });
    expect(await work.toolNames('tracker')).not.toContain('tracker__hire');
    const { changes } = await sluice.owner.run(showReview, { slug: 'tracker' });
    await sluice.owner.run(acceptChanges, { slug: 'tracker', digest: changes.digest });
    await eventually(async () => expect(await work.toolNames('tracker')).toContain('tracker__hire'));
    expect(await home.toolNames('tracker')).not.toContain('tracker__hire');

    expect(await sluice.owner.audit()).toContainEqual(
      expect.objectContaining({ tool: 'finish_sign_in', source: 'tracker', target: 'Work', outcome: 'ok' }),
    );
  });

  test('an approval holds only under the profile that asked for it', async () => {
    const provider = await addServer('letters');
    for (const profile of ['Work', 'Personal'])
      await signInAt(sluice.owner, provider, profile, { slug: 'letters', profile });
    const work = await sluice.owner.agent('two-profiles', { profile: 'Work' });
    const home = await sluice.owner.agent('two-profiles', { profile: 'Personal' });
    const ask = (actor) => accountOf(actor, 'letters').catch(({ extra }) => extra.approvalId);
    const [id, other] = [await ask(work), await ask(home)];
    expect(await sluice.owner.run(approveCall, { id, for: 'always' })).toMatchObject({ profile: 'work' });

    await expect(home.run(waitForApproval, { id })).rejects.toMatchObject({ code: 'forbidden' });
    expect(await ask(home)).toBe(other);
    expect(await sluice.owner.run(showApproval, { id: other })).toMatchObject({ status: 'pending' });
    expect((await work.run(waitForApproval, { id })).content[0].text).toBe('Work');
    expect(await ask(work)).toBe('Work');
  });

  test("an agent never uses another person's sign-in, and its link works only for its owner", async () => {
    const provider = await addSignedIn('private');
    const refusal = await membersAgent.call('private__whoami').catch((error) => error);
    expect(refusal).toMatchObject({
      code: 'needs_auth',
      message: expect.stringContaining(refusal.extra.link),
    });
    const { structuredContent } = await (await connect(membersAgent)).call('sign_in', { slug: 'private' });
    expect(structuredContent.link).toBe(refusal.extra.link);

    const wish = { slug: 'private', personId: /person_\w+/.exec(refusal.extra.link)[0] };
    await expect(consentAs(sluice.owner, provider, 'mine', wish)).rejects.toMatchObject({
      code: 'forbidden',
    });
    // A person with a password gets no link that works without their session.
    expect((await member.run(signInToSource, { slug: 'private' })).link).toBe(refusal.extra.link);
    await signInAt(member, provider, 'theirs', wish);
    expect([await accountOf(agent, 'private'), await accountOf(membersAgent, 'private')]).toEqual([
      'mine',
      'theirs',
    ]);
  });

  test("only an admin signs the whole workspace in, and a person's own sign-in comes first", async () => {
    const provider = await addSignedIn('team');
    const wish = { slug: 'team', account: 'workspace' };
    for (const operation of [signInToSource, signOutOfSource])
      await expect(member.run(operation, wish)).rejects.toMatchObject({ code: 'forbidden' });
    await signInAt(sluice.owner, provider, 'shared', wish);
    expect([await accountOf(agent, 'team'), await accountOf(membersAgent, 'team')]).toEqual([
      'mine',
      'shared',
    ]);
  });

  test('a member decides for an agent of any profile, and the approval serves that profile alone', async () => {
    const provider = await addServer('asks');
    const keys = [];
    for (const profile of ['Work', 'Personal']) {
      await signInAt(member, provider, profile, { slug: 'asks', profile });
      keys.push(await member.agent('two-keys', { profile }));
    }
    const [work, personal] = keys;
    expect(
      await member.run(explain, { agent: 'two-keys', key: work.keyId, tool: 'asks__whoami' }),
    ).toMatchObject({ verdict: 'ask' });
    await member.run(approveCall, { id: await hold(work, 'asks__whoami', {}) });
    await expect(accountOf(personal, 'asks')).rejects.toMatchObject({ code: 'approval_required' });
    expect(await accountOf(work, 'asks')).toBe('Work');
  });

  test('a state works once, and only in the browser and for the person that began it', async () => {
    const provider = await addServer('states');
    const mine = await consentAs(sluice.owner, provider, 'mine', { slug: 'states' });
    const theirs = await consentAs(member, provider, 'theirs', { slug: 'states' });
    const [name, browserKey] = mine.cookie.split('=');
    for (const cookie of ['', theirs.cookie, `${name}=${theirs.cookie.split('=')[1]}`])
      expect((await comeBack({ ...mine, cookie })).status).toBe(400);
    const response = Object.fromEntries(mine.callback.searchParams);
    await expect(member.run(finishSignIn, { slug: 'states', response, browserKey })).rejects.toMatchObject({
      code: 'sign_in_refused',
    });
    expect(provider.counts.exchanges).toBe(0);

    const pages = await Promise.all([comeBack(mine), comeBack(mine)]);
    expect([...pages, await comeBack(mine)].map(({ status }) => status).sort((a, b) => a - b)).toEqual([
      200, 400, 400,
    ]);
    expect([provider.counts.exchanges, provider.signedIn]).toEqual([1, ['mine']]);
  });

  test('a wrong or missing issuer is refused, and so is an endpoint without HTTPS', async () => {
    const provider = await addServer('issuers');
    const wrong = await login(provider, 'mine', ['issuers'], (query) =>
      query.set('iss', `${provider.origin}/other`),
    );
    expect(wrong).toMatchObject({
      code: 1,
      page: { status: 400 },
      stderr: expect.stringContaining('issuer'),
    });
    const unnamed = await consentAs(sluice.owner, provider, 'mine', { slug: 'issuers' });
    unnamed.callback.searchParams.delete('iss');
    expect((await comeBack(unnamed)).status).toBe(400);

    const plain = await remoteSource({ status: 401 });
    for (const [metadata, code] of [
      [{ issuer: `${provider.origin}/other` }, 'sign_in_service_failed'],
      [{ code_challenge_methods_supported: ['plain'] }, 'sign_in_service_failed'],
      [{ token_endpoint: plain.url }, 'insecure_credential'],
    ]) {
      provider.metadata = metadata;
      await expect(sluice.owner.run(signInToSource, { slug: 'issuers' })).rejects.toMatchObject({ code });
    }
    await sluice.owner.add('plain', plain);
    await expect(sluice.owner.run(signInToSource, { slug: 'plain' })).rejects.toMatchObject({
      code: 'insecure_credential',
    });
    expect(provider.counts.exchanges).toBe(0);
  });

  test("a provider's error stays text on the page", async () => {
    const provider = await addServer('denied');
    const consent = await consentAs(sluice.owner, provider, 'mine', { slug: 'denied' });
    consent.callback.searchParams.set('error', '<script>');
    expect((await comeBack(consent)).text).toContain('did not allow it: &#60;script&#62;');
  });

  test('where Sluice cannot register, one imported app serves every source of that service', async () => {
    const provider = await addServer('mail');
    const file = googleFile('web', provider);
    expect((await sluice.cli('mcp login mail')).stderr).toContain(`sign-in-app add ${provider.origin}`);
    const { stderr } = await sluice.cli(['mcp', 'sign-in-app', 'import', 'google', file]);
    expect(stderr).toContain(`${sluice.url}/sign-ins/callback`);
    await sluice.owner.run(addSource, { slug: 'files', url: provider.url });
    for (const slug of ['mail', 'files']) {
      await signInAt(sluice.owner, provider, slug, { slug });
      expect(await accountOf(agent, slug)).toBe(slug);
    }
    expect(await sluice.succeed('mcp sign-in-app list --json')).not.toContain('web-secret');
  });

  test('an API signs in with the endpoints and client in its config, and is refreshed', async () => {
    const provider = await SignInProvider.start();
    const config = provider.apiConfig({ audience: 'crm', extraParams: { prompt: 'consent' } });
    expect(await sluice.owner.run(addSource, { slug: 'crm', config })).toMatchObject({
      connectionStatus: 'needs_auth',
    });
    const ask = () => agent.call('crm__request', { method: 'GET', path: 'me' });
    await expect(ask()).rejects.toMatchObject({ code: 'needs_auth', extra: { link: expect.any(String) } });

    await signInAt(sluice.owner, provider, 'seller', { slug: 'crm' });
    provider.expireTokens();
    expect(JSON.stringify(await ask())).toContain('seller');
    expect([provider.grants[0].asked.scope, provider.counts.refreshes]).toEqual(['a b', 1]);
    expect(provider.grants[0].asked).toMatchObject({ audience: 'crm', prompt: 'consent' });
  });

  test('behind a proxy every link uses the public URL, and the command catches the redirect of a desktop app', async () => {
    const [proxied, provider] = [new Sluice(sluice.mode), await SignInProvider.start()];
    const publicUrl = `https://localhost:${await freePort()}`;
    await proxied.start({}, ['--public-url', publicUrl]);
    await proxied.owner.run(addSource, { slug: 'far', url: provider.url });
    const asker = await proxied.owner.agent('asker', OPERATOR);
    for (const actor of [asker, proxied.owner])
      expect(new URL((await actor.run(signInToSource, { slug: 'far' })).link).origin).toBe(publicUrl);
    const { callback } = await consentAs(proxied.owner, provider, 'mine', { slug: 'far' });
    const { client_id: id, redirect_uris: uris } = (await proxied.http('/sign-ins/client.json')).json;
    expect([id, uris, callback.origin]).toEqual([
      `${publicUrl}/sign-ins/client.json`,
      [`${publicUrl}/sign-ins/callback`],
      publicUrl,
    ]);

    await proxied.succeed(['mcp', 'sign-in-app', 'import', 'google', googleFile('installed', provider)]);
    const command = proxied.spawn(['mcp', 'login', 'far']);
    expect((await http(provider.approve(await linkOf(command), 'desk'))).status).toBe(200);
    expect(await command.ended()).toMatchObject({ code: 0 });
    expect(await accountOf(asker, 'far')).toBe('desk');
    await proxied.stop();
  });

  test('no token, code or client secret is printed or stored in the clear', async () => {
    expect(await secretsInTheClear('web-secret', 'own-secret')).toEqual([]);
  });
});
