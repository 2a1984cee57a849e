import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join, relative } from 'node:path';
import { text as textOf } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SERVICES } from '@sluice/contracts';
import { cleanUp, describeWithNats, Nats, temporaryFolder } from '@sluice/testing';
import { generate } from 'selfsigned';
import { Sluice } from './harness/index.ts';

describeWithNats("an operator's own NATS server, with TLS from a private authority", () => {
  const sluice = new Sluice('embedded');
  let folder, url, plainUrl, authority;

  const named = (value) => [{ name: 'commonName', value }];
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  const envOf = (service) => ({
    NATS_URL: url,
    NATS_CA_FILE: authority,
    SLUICE_CREDENTIALS: join(folder, service),
  });

  function save(name, text) {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  }

  beforeAll(async () => {
    folder = temporaryFolder();
    await sluice.succeed(['provision', folder]);
    const kind = { keyType: 'ec', algorithm: 'sha256' };
    const ca = await generate(named('Authority'), {
      ...kind,
      extensions: [{ name: 'basicConstraints', cA: true }],
    });
    const server = await generate(named('broker'), {
      ...kind,
      ca: { key: ca.private, cert: ca.cert },
      extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
    });
    authority = save('ca.pem', ca.cert);
    const tls = { cert_file: save('server.pem', server.cert), key_file: save('server.key', server.private) };
    // As on a server that others use too.
    const [secure, plain] = [
      new Nats(`tls: ${JSON.stringify(tls)}\naccounts { SLUICE {\n${read('nats', 'users.conf')}\n} }`),
      new Nats(),
    ];
    await Promise.all([secure.start(), plain.start()]);
    [url, plainUrl] = [secure.url.replace(/^nats/, 'tls'), plain.url];
  });
  afterAll(cleanUp);

  test('each service has a password of its own, which a second run keeps', async () => {
    const passwords = () => SERVICES.map((service) => read(service, 'nats.password'));
    const [before, users] = [passwords(), read('nats', 'users.conf')];
    expect(new Set(before).size).toBe(SERVICES.length);
    for (const file of ['vault/nats.password', 'nats/users.conf'])
      expect(statSync(join(folder, file)).mode & 0o077).toBe(0);

    save('nats/nats.conf', 'edited');
    save('nats/users.conf', 'of an older release');
    await sluice.succeed(['provision', folder]);
    expect([passwords(), read('nats', 'users.conf'), read('nats', 'nats.conf')]).toEqual([
      before,
      users,
      'edited',
    ]);
    for (const password of before) expect(sluice.printed).not.toContain(password.trim());
  });

  test('a service joins with its folder and the authority', async () => {
    const vault = sluice.spawn(['start', '--service', 'vault'], envOf('vault'));
    await vault.started();
    await vault.stop();
  });

  test('the server that it describes drops a replica that has gone silent', async () => {
    const fresh = temporaryFolder();
    await sluice.succeed(['provision', fresh]);
    const nats = new Nats(`include "${relative(temporaryFolder(), join(fresh, 'nats', 'nats.conf'))}"`);
    await nats.start();
    const login = { user: 'vault', pass: readFileSync(join(fresh, 'vault', 'nats.password'), 'utf8').trim() };
    const socket = connect(Number(new URL(nats.url).port), '127.0.0.1');
    socket.write(`CONNECT ${JSON.stringify(login)}\r\n`);
    expect(await textOf(socket)).toContain('Stale Connection');
  });

  test.each([
    ['an unknown authority', () => ({ NATS_CA_FILE: '' }), /certificate.*NATS_CA_FILE/],
    [
      "another host's certificate",
      () => ({ NATS_URL: url.replace('127.0.0.1', 'localhost') }),
      /does not match/,
    ],
    ['a server without TLS', () => ({ NATS_URL: plainUrl }), /tls/],
    ["another service's password", () => envOf('gateway'), /Authorization.*SLUICE_CREDENTIALS/],
    ['the wrong folder', () => ({ SLUICE_CREDENTIALS: folder }), /one service's folder/],
  ])('with %s it does not start, and says why', async (_name, change, cause) => {
    const ended = await sluice.cli('start --service vault', { ...envOf('vault'), ...change() });
    expect(ended).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  });
});
