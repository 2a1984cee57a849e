import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, beforeEach, expect, test } from '@jest/globals';
import { approveCall, changePassword, createInvitation, SESSION_KEY_HEADER, whoami } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import {
  Actor,
  askingTools,
  backdate,
  hold,
  inBothModes,
  invite,
  localSource,
  PASSWORD,
  readStored,
  setUpAs,
  signInAs,
  toolCall,
} from './harness/index.ts';

const WRONG = 'not the right password';
const SETTINGS = {
  SLUICE_FAILED_SIGN_INS_PER_ACCOUNT: '2',
  SLUICE_FAILED_SIGN_INS_PER_ADDRESS: '3',
  SLUICE_TRUSTED_PROXIES: '127.0.0.1',
};

inBothModes((sluice) => {
  const attempt = (name, password, headers) =>
    sluice.http('/api/v1/session', { body: { name, password }, headers });
  const from = (address) => ({ 'x-forwarded-for': address });
  const statusOf = async (path, options) => (await sluice.http(path, options)).status;
  const browserSession = async (name = 'lead') => {
    const { headers, json } = await attempt(name, PASSWORD, { origin: sluice.url });
    const [setCookie] = headers['set-cookie'];
    return {
      setCookie,
      json,
      headers: { cookie: setCookie.split(';')[0], [SESSION_KEY_HEADER]: json.sessionKey },
    };
  };
  let lead;

  beforeAll(async () => {
    lead = await setUpAs(sluice, 'lead');
    await invite(lead, 'member');
  });
  beforeEach(() => backdate(sluice, 'auth_attempts', 'endsAt'));

  test('a browser gets a cookie that scripts cannot read, which counts as a sign-in until it signs out', async () => {
    const { setCookie, json, headers } = await browserSession();
    expect(setCookie.split('; ')).toEqual(
      expect.arrayContaining(['HttpOnly', 'SameSite=Strict', 'Path=/api/v1']),
    );
    expect(setCookie).not.toContain('Secure');
    expect(json.token).toBeUndefined();
    expect(await statusOf('/api/v1/workspaces/default/invitations', { headers, body: {} })).toBe(200);
    const out = await sluice.http('/api/v1/session', { method: 'DELETE', headers });
    expect(out.headers['set-cookie'][0]).toContain('Expires=Thu, 01 Jan 1970');
    expect(await statusOf('/api/v1/me', { headers })).toBe(401);
  });

  test('a person in a browser can wait for their own held call, which then runs', async () => {
    const source = localSource({ tools: askingTools('send') });
    await lead.add('mail', source);
    const id = await hold(await signInAs(sluice, 'member'), 'mail__send');
    await lead.run(approveCall, { id });
    const { headers } = await browserSession('member');
    expect(await statusOf(`/api/v1/workspaces/default/approvals/${id}/wait`, { headers, body: {} })).toBe(
      200,
    );
    expect(source.calls()).toEqual(['send']);
  });

  test('the cookie is no use alone, from another port, or at /mcp', async () => {
    const { headers } = await browserSession();
    const { cookie, ...key } = headers;
    expect(await statusOf('/api/v1/me', { headers })).toBe(200);
    expect(await statusOf('/api/v1/me', { headers: { cookie } })).toBe(401);
    expect(await statusOf('/api/v1/me', { headers: key })).toBe(401);
    expect(await statusOf('/api/v1/me', { token: cookie.split('=')[1] })).toBe(401);
    const origin = `http://127.0.0.1:${Number(new URL(sluice.url).port) - 1}`;
    expect(await statusOf('/api/v1/me', { headers: { ...headers, origin } })).toBe(403);
    expect((await attempt('lead', PASSWORD, { origin })).status).toBe(403);
    expect(await statusOf('/mcp', { headers, body: toolCall('whoami') })).toBe(401);
    expect(await statusOf('/mcp', { token: lead.token, body: toolCall('whoami') })).toBe(403);
  });

  test('a session expires', async () => {
    const stored = await signInAs(sluice, 'member', 'stored');
    await backdate(sluice, 'auth_credentials', 'expiresAt', "kind = 'stored'");
    await expect(stored.run(whoami, {})).rejects.toThrow('has expired');
  });

  test('a name is matched whatever its letter case', async () => {
    expect((await attempt(' LEAD', PASSWORD)).json.person).toBe('lead');
  });

  test('known and unknown names get the same answers, and no more guesses than the limit', async () => {
    const guessAt = async (name, network) => {
      const guesses = [1, 2, 3, 4].map((host) => attempt(name, WRONG, from(`${network}.${host}`)));
      return (await Promise.all(guesses)).map(({ json }) => `${json.code}: ${json.detail}`).sort();
    };
    const known = await guessAt('member', '192.0.2');
    expect(known.map((answer) => answer.split(':')[0])).toEqual([
      'rate_limited',
      'rate_limited',
      'sign_in_failed',
      'sign_in_failed',
    ]);
    expect(known[0]).toContain('SLUICE_FAILED_SIGN_INS_PER_ACCOUNT');
    expect(await guessAt('nobody', '198.51.100')).toEqual(known);

    expect((await attempt('Member', PASSWORD)).status).toBe(429);
    expect((await attempt('lead', PASSWORD)).status).toBe(200);
    await backdate(sluice, 'auth_attempts', 'endsAt');
    expect((await attempt('member', PASSWORD)).status).toBe(200);
  });

  test('one address, or one IPv6 network, has a limit across names', async () => {
    await Promise.all(['a', 'b', 'c'].map((name) => attempt(name, WRONG, from(`2001:db8::${name}`))));
    const { json, headers } = await attempt('lead', PASSWORD, from('2001:db8::d'));
    expect(json.detail).toContain('SLUICE_FAILED_SIGN_INS_PER_ADDRESS');
    expect(Number(headers['retry-after'])).toBeGreaterThan(0);
    expect((await attempt('lead', PASSWORD, from('2001:db8:0:1::d'))).status).toBe(200);
  });

  test('guesses through a password change or an invitation count too', async () => {
    const token = new URL((await lead.run(createInvitation, {})).link).hash.slice(1);
    await expect(lead.run(changePassword, { currentPassword: WRONG, password: WRONG })).rejects.toThrow(
      'is wrong',
    );
    expect(
      await statusOf('/api/v1/invitations/accept', { body: { token, name: 'lead', password: WRONG } }),
    ).toBe(409);
    expect((await attempt('lead', PASSWORD)).status).toBe(429);
  });

  test('changing a password ends the other sessions', async () => {
    const current = await invite(lead, 'changer');
    const other = await signInAs(sluice, 'changer', 'stored');
    await other.run(whoami, {});
    const password = 'un café très serré';
    expect(await current.run(changePassword, { currentPassword: PASSWORD, password })).toMatchObject({
      sessionsEnded: 1,
    });
    await expect(other.run(whoami, {})).rejects.toMatchObject({ code: 'unauthenticated' });
    await current.run(whoami, {});
    expect((await attempt('changer', PASSWORD)).status).toBe(403);
    expect((await attempt('changer', password.normalize('NFD'))).status).toBe(200);
  });

  test('sign-ins are recorded with their address, and with nothing that comes from a password', async () => {
    await attempt('member', WRONG, from('192.0.2.77'));
    await attempt('member', PASSWORD, from('192.0.2.77'));
    await attempt(PASSWORD, PASSWORD, from('192.0.2.77'));
    const records = await lead.audit();
    expect(records.filter(({ target }) => target === '192.0.2.77')).toMatchObject([
      { person: 'member', tool: 'create_session', outcome: 'refused', code: 'sign_in_failed' },
      { person: 'member', tool: 'create_session', outcome: 'ok' },
      { person: '(unknown)', outcome: 'refused' },
    ]);
    const withPasswords = records.filter(({ tool }) => /session|password|accept|set_up/.test(tool));
    expect(new Set(withPasswords.map(({ argumentsHash }) => argumentsHash)).size).toBe(1);
    const stored = Object.values(await readStored(sluice)).join();
    expect(stored).toContain('scrypt$131072$8$1$');
    for (const secret of [PASSWORD, WRONG, lead.token]) expect(stored + sluice.printed).not.toContain(secret);
  });

  test('login from another home stores a private token, which logout ends', async () => {
    const env = { SLUICE_HOME: join(temporaryFolder(), 'laptop'), SECRET: PASSWORD };
    const file = join(env.SLUICE_HOME, 'login.json');
    await sluice.succeed(`login ${sluice.url} --name lead --password-env SECRET`, env);
    expect([env.SLUICE_HOME, file].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
    const stored = new Actor(sluice, JSON.parse(readFileSync(file, 'utf8')).token);
    expect(await sluice.succeed('whoami', env)).toContain('You are lead');
    await expect(stored.run(createInvitation, {})).rejects.toMatchObject({ code: 'sign_in_required' });

    await sluice.succeed('logout', env);
    expect(existsSync(file)).toBe(false);
    await expect(stored.run(whoami, {})).rejects.toMatchObject({ code: 'unauthenticated' });
  });

  test('login takes an invitation link', async () => {
    const env = { SLUICE_HOME: temporaryFolder(), SECRET: PASSWORD };
    const { link } = await lead.run(createInvitation, {});
    expect(await sluice.succeed(`login ${link} --name newcomer --password-env SECRET`, env)).toContain(
      'as newcomer',
    );
  });
}, SETTINGS);
