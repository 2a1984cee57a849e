import { chmodSync, copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SERVICES } from '@sluice/contracts';
import { cleanUp, describeWithNats, describeWithPostgres, temporaryFolder } from '@sluice/testing';
import pg from 'pg';
import { Actor } from './harness/actor.ts';
import { CAN_CHANGE_USER, Compose } from './harness/compose/compose.ts';
import { describeWithCompose, readContainers } from './harness/compose/model.ts';
import { projectFile } from './harness/program.ts';

const LONG_MS = 600_000;

describeWithCompose('docker-compose.yml', () => {
  let containers;
  const having = (holds) => Object.keys(containers).filter((name) => holds(containers[name], name));
  const mounting = (volume) => having(({ volumes }) => volumes?.some(({ source }) => source === volume));

  beforeAll(async () => void (containers = await readContainers(['*'])));
  afterAll(cleanUp);

  test('only the gateways are published, to this machine alone, and nothing runs as root', () => {
    expect(having(({ ports }) => ports)).toEqual(['gateway', 'gateway-2']);
    expect(having(({ ports }) => ports?.some(({ host_ip }) => host_ip !== '127.0.0.1'))).toEqual([]);
    expect(having(({ user }) => user !== '10001:10001')).toEqual([]);
    expect(having(({ restart, healthcheck }) => restart && !healthcheck)).toEqual([]);
  });

  test.each([...SERVICES])(
    'of the containers that serve, only those of %s get its credentials and its home',
    (service) => {
      const servers = (volume) => mounting(volume).filter((name) => containers[name].restart);
      expect(servers(`${service}-credentials`)).toEqual([service, `${service}-2`]);
      expect(servers(service).filter((name) => !name.startsWith(service))).toEqual([]);
    },
  );

  describeWithNats('run as processes', () => {
    let compose, key, passwordFile;
    const cli = async (...words) => JSON.parse(await compose.run('cli', '--json', ...words));
    const inspect = async (port = 7420) =>
      (await new Actor({ url: compose.urlOf(port) }, key).call('local__get_self', { file: passwordFile }))
        .structuredContent;

    beforeAll(async () => {
      compose = new Compose();
      await compose.up();
      passwordFile = compose.pathIn('connectors', '/run/credentials/nats.password');
    }, LONG_MS);

    test('the first start ends with a set-up link that works', async () => {
      const [link] = /http\S+/.exec(compose.logsOf('cli'));
      expect(link).toContain(`${compose.urlOf(7420)}/setup#`);
      const response = await fetch(`${compose.urlOf(7420)}/api/v1/links/look-up`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify({ token: link.split('#')[1] }),
      });
      expect(await response.json()).toMatchObject({ purpose: 'setup', person: 'owner' });
    });

    test(
      'the command line makes a key, and its call reaches the source with its secret',
      async () => {
        // The checkout, and Node, may be where no other user can go.
        const tools = temporaryFolder();
        chmodSync(tools, 0o755);
        copyFileSync(process.execPath, join(tools, 'node'));
        const server = readFileSync(projectFile('e2e/fixtures/self-describing-server.cjs'), 'utf8');
        const owner = new Actor(
          { url: compose.urlOf(7420) },
          readFileSync(compose.pathIn('cli', '/var/lib/sluice/owner.token'), 'utf8').trim(),
        );
        await owner.add('local', {
          mcp: {
            transport: 'stdio',
            command: join(tools, 'node'),
            args: ['-e', server],
            env: { API_TOKEN: 'two words $HOME "quoted"' },
          },
        });
        expect(await cli('mcp', 'list')).toMatchObject([{ slug: 'local', connectionStatus: 'connected' }]);
        ({ key } = await cli('key', 'create', 'worker'));
        const { env } = await inspect();
        expect(env.API_TOKEN).toBe('two words $HOME "quoted"');
        expect(Object.keys(env).sort()).toEqual(['API_TOKEN', 'HOME', 'PATH']);
      },
      LONG_MS,
    );

    (CAN_CHANGE_USER ? test : test.skip)(
      'a local process is another user, who cannot read the NATS password',
      async () => {
        const { uid, gid, status, file } = await inspect();
        expect({ uid, gid, file }).toEqual({ uid: 10_002, gid: 10_002, file: 'EACCES' });
        expect(status).toMatch(/CapPrm:\s+0+\n[^]*CapAmb:\s+0+\nNoNewPrivs:\s+1/);
      },
    );

    test(
      'a backup made while it serves restores',
      async () => {
        await compose.run('sqlite-admin', 'backup', '/backups/first');
        await cli('key', 'create', 'later');
        await compose.down();
        await compose.run('sqlite-admin', 'restore', '/backups/first');
        await compose.up();
        expect((await cli('agent', 'list')).map(({ name }) => name)).toEqual(['worker']);
        const dataIn = (name, path) =>
          readdirSync(compose.pathIn(name, path), { recursive: true }).filter((file) =>
            file.endsWith('auth.sqlite'),
          );
        expect(dataIn('sqlite-admin', '/backups')).toHaveLength(1);
        expect(dataIn('registry', '/var/lib/sluice')).toEqual([]);
      },
      LONG_MS,
    );

    describeWithPostgres('and moved to the profile "postgres"', () => {
      let earlyStart;

      beforeAll(async () => {
        await compose.down();
        earlyStart = await compose.up(['postgres'], 'vault').catch((error) => error);
        await compose.down();
        await compose.up(['postgres'], 'postgres');
        await compose.run('postgres-admin', 'restore', '/backups/first');
        await compose.up(['postgres']);
      }, LONG_MS);

      test(
        'both gateways serve the same key and secret, and a backup can be made',
        async () => {
          for (const port of [7420, 7421]) expect((await inspect(port)).env.API_TOKEN).toContain('two words');
          expect(await compose.run('postgres-admin', 'backup', '/backups/second')).toContain('PostgreSQL');
          await expect(compose.run('sqlite-admin', 'backup', '/backups/stale')).rejects.toThrow(
            'use postgres-admin',
          );
        },
        LONG_MS,
      );

      test('before its data was moved, a service would not start', () => {
        expect(earlyStart.message).toContain('holds data that is not yet in PostgreSQL');
      });

      test("a service's role opens its own tables and no other's", async () => {
        const client = new pg.Client(
          readFileSync(compose.pathIn('auth', '/run/credentials/database.url'), 'utf8').trim(),
        );
        await client.connect();
        const outcomes = await Promise.allSettled(
          ['auth_credentials', 'vault_secrets'].map((table) => client.query(`TABLE ${table}`)),
        );
        await client.end();
        expect(outcomes).toMatchObject([
          { status: 'fulfilled' },
          { reason: { message: expect.stringContaining('permission denied') } },
        ]);
      });
    });
  });
});
