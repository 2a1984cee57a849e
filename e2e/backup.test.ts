import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { beforeAll, expect, test } from '@jest/globals';
import {
  approveCall,
  createInvitation,
  createWorkspace,
  disableSource,
  enableSource,
  importSource,
  listAudit,
  listInvitations,
  readFile,
  removeSource,
  rotateVault,
  searchFiles,
  showSource,
  verifyAudit,
  waitForApproval,
  writeFile,
} from '@sluice/contracts';
import { describeWithPostgres, eventually, startPostgres, temporaryFolder } from '@sluice/testing';
import { Actor, askingTools, hold, inBothModes, localSource, Sluice } from './harness/index.ts';

const SECRET = 'kept-in-the-vault';
const NOTE = { library: 'library', path: '/plans/spring.md' };
const COMMENT = '// Ask the platform team first.';

const newFile = () => join(temporaryFolder(), 'sluice.backup');
const folderOf = ({ home }, slug) => join(home, 'workspaces', 'default', 'sources', slug);
const rootKeysOf = ({ home }) => readFileSync(join(home, 'root.key'), 'utf8');
const secretAt = async (actor, slug) => (await actor.call(`${slug}__inspect`)).structuredContent.env.SECRET;

function suite(sluice) {
  let agent, early, env, printed;

  async function expectAsBackedUp(install) {
    const { owner } = install;
    expect(await owner.slugs()).toEqual(['kept', 'library']);
    expect(await secretAt(new Actor(install, agent.token), 'kept')).toBe(SECRET);
    expect(await secretAt(owner.in('other'), 'theirs')).toBe('of-another-workspace');
    expect((await owner.run(readFile, { ...NOTE, version: 1 })).content).toBe('A first draft');
    const found = await owner.all(searchFiles, { library: 'library', query: 'harbour' });
    expect(found.map(({ path }) => path)).toEqual([NOTE.path]);
    expect((await owner.audit()).map(({ tool }) => tool)).toContain('create_key');
    expect(await owner.run(verifyAudit, {})).toMatchObject({ intact: true });
    expect(readFileSync(join(folderOf(install, 'kept'), 'config.json'), 'utf8')).toContain(COMMENT);
    expect(statSync(join(folderOf(install, 'kept'), 'bin', 'link')).mode & 0o700).toBe(0o700);
  }

  beforeAll(async () => {
    env = sluice.team ? { DATABASE_URL: sluice.team.postgres.url } : {};
    const { owner } = sluice;
    await owner.add('kept', localSource({ env: { SECRET } }));
    await owner.run(createWorkspace, { slug: 'other' });
    await owner.in('other').add('theirs', localSource({ env: { SECRET: 'of-another-workspace' } }));
    agent = await owner.agent('worker');
    for (const content of ['A first draft', 'The harbour opens in May.'])
      await owner.run(writeFile, { ...NOTE, content });
    const folder = folderOf(sluice, 'kept');
    await eventually(() =>
      expect(readFileSync(join(folder, 'config.json'), 'utf8')).toContain('"connected"'),
    );
    writeFileSync(join(folder, 'config.json'), `${COMMENT}\n`, { flag: 'a' });
    mkdirSync(join(folder, 'bin'));
    writeFileSync(join(folder, 'bin', 'run'), 'exit 0', { mode: 0o755 });
    symlinkSync('run', join(folder, 'bin', 'link'));
    early = newFile();
    printed = await sluice.succeed(['backup', early], env);
  });

  test('a backup is for its owner alone, says that it leaves out the root key, and holds no secret', () => {
    expect(statSync(early).mode & 0o777).toBe(0o600);
    expect(printed).toContain('leaves out the root key');
    const text = gunzipSync(readFileSync(early)).toString();
    expect(text).toContain('worker');
    for (const secret of [SECRET, rootKeysOf(sluice).trim(), agent.token, sluice.owner.token])
      expect(text).not.toContain(secret);
  });

  test('nothing is restored while Sluice runs', async () => {
    expect(await sluice.cli(['restore', early], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('running'),
    });
    expect(existsSync(join(sluice.home, 'set-aside'))).toBe(false);
  });

  test('the keys rotate while calls go on, and every secret and the audit log hold afterwards', async () => {
    const before = rootKeysOf(sluice);
    let output;
    const rotating = sluice.succeed('vault rotate --json').then((text) => (output = JSON.parse(text)));
    for (let isDone = false; !isDone; isDone = await Promise.race([rotating, sleep(50)]))
      expect(await secretAt(agent, 'kept')).toBe(SECRET);
    expect(output).toMatchObject({ workspaces: 2, rootKey: { isNew: true } });
    expect(rootKeysOf(sluice).split('\n').slice(1).join('\n')).toBe(before);
    await expect(agent.run(rotateVault, {})).rejects.toMatchObject({ code: 'person_required' });
    const { items } = await sluice.owner.run(listAudit, { tool: 'rotate_vault', outcome: 'ok' });
    expect(items).toMatchObject([{ target: `root key ${output.rootKey.id}` }]);

    // A source's process keeps the secret that it started with.
    await sluice.owner.run(disableSource, { slug: 'kept' });
    await sluice.owner.run(enableSource, { slug: 'kept' });
    await eventually(() => expectAsBackedUp(sluice));
  });

  test('a backup made while sources come and go and keys rotate has every source with its secrets', async () => {
    const [file, source] = [newFile(), localSource({ env: { SECRET } })];
    let isDone = false;
    const backingUp = sluice.succeed(['backup', file], env).finally(() => (isDone = true));
    for (let n = 0; !isDone; n++) {
      await sluice.owner.run(importSource, {
        slug: `passing-${n}`,
        config: { type: 'mcp', mcp: source.mcp },
      });
      if (n >= 3) await sluice.owner.run(removeSource, { slug: `passing-${n - 3}` });
      if (n % 5 === 0) await sluice.owner.run(rotateVault, {});
    }
    await backingUp;

    const copy = new Sluice('embedded', { SLUICE_ROOT_KEY: rootKeysOf(sluice) });
    await copy.succeed(['restore', file], { SLUICE_ROOT_KEY: rootKeysOf(sluice) });
    await copy.start();
    const passing = (await copy.owner.slugs()).filter((slug) => slug.startsWith('passing'));
    expect(passing.length).toBeGreaterThan(0);
    for (const slug of passing) {
      const { config, missingSecrets } = await copy.owner.run(showSource, { slug });
      expect([config.mcp.env.SECRET, missingSecrets]).toEqual([expect.stringContaining('${secret:'), []]);
    }
    expect((await copy.owner.audit()).filter(({ person }) => person === '(source folder)')).toEqual([]);
    expect(await copy.owner.run(verifyAudit, {})).toMatchObject({ intact: true });
    await copy.stop();
  }, 240_000);

  test('a backup from before the rotations restores, and what it replaced can be had back', async () => {
    await sluice.owner.add('later', localSource({ env: { SECRET: 'added-later' } }));
    const laterAgent = await sluice.owner.agent('later');
    await sluice.stop();
    const report = JSON.parse(await sluice.succeed(['restore', early, '--json'], env));
    expect(report).toMatchObject({ needsRotation: true, setAside: [expect.any(String), expect.any(String)] });
    await sluice.start();
    await expectAsBackedUp(sluice);
    await expect(laterAgent.slugs()).rejects.toMatchObject({ code: 'unauthenticated' });

    const [data, folders] = report.setAside;
    const aside = {
      SLUICE_HOME: dirname(folders),
      ...(sluice.team && {
        DATABASE_URL: `${env.DATABASE_URL}?options=-csearch_path=${/sluice_set\w+/.exec(data)[0]}`,
      }),
    };
    const [file, copy] = [newFile(), new Sluice('embedded', { SLUICE_ROOT_KEY: rootKeysOf(sluice) })];
    await sluice.succeed(['backup', file], aside);
    await copy.succeed(['restore', file], { SLUICE_ROOT_KEY: rootKeysOf(sluice) });
    await copy.start();
    expect(await secretAt(new Actor(copy, laterAgent.token), 'later')).toBe('added-later');
    await copy.stop();
  }, 300_000);

  test('what was used after a backup cannot be used again after its restore', async () => {
    const [file, mail] = [newFile(), localSource({ tools: askingTools('send', 'post') })];
    await sluice.owner.add('mail', mail);
    const sender = await sluice.owner.agent('sender');
    const ids = [await hold(sender, 'mail__send'), await hold(sender, 'mail__post')];
    await sluice.owner.run(approveCall, { id: ids[0], for: 'once' });
    await sluice.owner.run(createInvitation, { role: 'admin' });
    await sluice.succeed(['backup', file], env);
    await sluice.owner.run(approveCall, { id: ids[1], for: 'once' });
    for (const id of ids) await sender.run(waitForApproval, { id });
    expect(await sluice.owner.all(listInvitations)).toHaveLength(1);

    await sluice.stop();
    await sluice.succeed(['restore', file], env);
    await sluice.start();
    for (const id of ids)
      await expect(sender.run(waitForApproval, { id, timeoutSeconds: 1 })).rejects.toMatchObject({
        code: 'approval_closed',
        message: expect.stringContaining('may have run'),
      });
    expect(ids).not.toContain(await hold(sender, 'mail__send'));
    expect(mail.calls()).toEqual(['send', 'post']);
    expect(await sluice.owner.all(listInvitations)).toEqual([]);
  }, 300_000);

  if (sluice.mode !== 'embedded') return;

  describeWithPostgres('moving', () => {
    test('an install moves into PostgreSQL by a restore, and a stale SQLite copy is not backed up', async () => {
      const moved = { DATABASE_URL: (await startPostgres()).url };
      await sluice.stop();
      await sluice.succeed(['restore', early], moved);
      await sluice.start(moved);
      await expectAsBackedUp(sluice);
      expect((await sluice.cli(['backup', newFile()])).stderr).toContain('The running Sluice does not use');
      await sluice.stop();
      expect((await sluice.cli(['backup', newFile()])).stderr).toContain('last ran on PostgreSQL');
      await sluice.start();
      await sluice.succeed(['backup', newFile()]);
    }, 120_000);
  });
}

inBothModes(suite, {}, { gateway: 1, auth: 1, connectors: 1, vault: 2 });
