import { mkdirSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, test } from '@jest/globals';
import { explain, showReview, showSource, testSource, trustSource } from '@sluice/contracts';
import { connect, inEveryMode, refusal } from './harness/index.ts';

const FILES = [
  'notes/a.txt',
  'notes/team/b.txt',
  'notes/team-old/c.txt',
  'notes-old/d.txt',
  'Downloads/e.txt',
];
const textOf = async (call) => (await call).content[0].text;

inEveryMode((sluice) => {
  // The user's home folder, which also holds Sluice's own.
  let user;

  beforeAll(async () => {
    user = dirname(sluice.home);
    for (const name of FILES) {
      mkdirSync(dirname(join(user, name)), { recursive: true });
      writeFileSync(join(user, name), `word in ${name}\n`);
    }
    symlinkSync('../notes-old', join(user, 'notes/out'));
    symlinkSync('../a.txt', join(user, 'notes/team/up'));
    expect(await sluice.succeed(['folder', 'add', 'notes', join(user, 'notes')])).toContain(
      'connected, 3 tools',
    );
  });

  test('a reader reads and searches a folder, but nothing beside it, and never learns where it is', async () => {
    const client = await connect(await sluice.owner.agent('reader', { role: 'reader' }));
    expect(await textOf(client.call('notes__read', { path: 'a.txt' }))).toBe('1\tword in notes/a.txt');
    expect(await textOf(client.call('notes__glob', { pattern: '**' }))).toBe(
      'a.txt\nteam-old/c.txt\nteam/b.txt',
    );
    expect(await textOf(client.call('notes__grep', { pattern: '[ad].txt' }))).toBe(
      'a.txt:1:word in notes/a.txt',
    );

    const seen = [await client.sdk.listTools(), await client.call('list_sources')];
    for (const path of ['..', '../notes-old', 'out', 'out/d.txt', join(user, 'notes-old')]) {
      for (const [tool, input] of Object.entries({
        read: {},
        glob: { pattern: '*' },
        grep: { pattern: 'word' },
      })) {
        seen.push(await client.call(`notes__${tool}`, { path, ...input }));
        expect(seen.at(-1)).toMatchObject(
          refusal(path.startsWith('..') ? 'invalid_input' : 'path_not_found'),
        );
      }
    }
    expect(JSON.stringify(seen)).not.toContain(user);
    expect(await sluice.owner.audit()).toContainEqual(
      expect.objectContaining({ source: 'notes', tool: 'grep', outcome: 'ok' }),
    );
  });

  test("a grant's prefix confines all three tools", async () => {
    const { key } = JSON.parse(
      await sluice.succeed('key create teammate --source notes --path /team/ --json'),
    );
    const client = await connect({ server: sluice, token: key });
    expect(await textOf(client.call('notes__read', { path: '.' }))).toBe('team/');
    expect(await textOf(client.call('notes__glob', { pattern: '*' }))).toBe('team/b.txt');
    const grep = { name: 'notes__grep', arguments: { pattern: 'word' } };
    expect(await textOf(client.call('call_tool', grep))).toBe('team/b.txt:1:word in notes/team/b.txt');
    for (const path of ['a.txt', 'team-old/c.txt', 'team/up'])
      expect(await client.call('notes__read', { path })).toMatchObject(refusal('path_not_found'));
  });

  test('a read of a folder is explained as one, and not by the labels of a process', async () => {
    await sluice.owner.agent('curious', { role: 'reader' });
    expect(await sluice.owner.run(explain, { agent: 'curious', tool: 'notes__read' })).toMatchObject({
      verdict: 'run',
      classRule: 'It reads a folder.',
    });
  });

  test("a folder that holds Sluice's home leaves it out", async () => {
    await sluice.succeed('folder add home $HOME');
    const agent = await sluice.owner.agent('curious');
    const found = await textOf(agent.call('home__glob', { pattern: '*' }));
    expect(found).toContain('Downloads/e.txt');
    expect(found).not.toContain('sluice');
    await expect(agent.call('home__read', { path: 'sluice/owner.token' })).rejects.toMatchObject({
      code: 'path_not_found',
    });
  });

  test('a missing folder is kept as failed, and its status follows the disk', async () => {
    const added = await sluice.cli('folder add later ~/later');
    expect(added).toMatchObject({ code: 0, stdout: expect.stringContaining(`${user}/later does not exist`) });
    mkdirSync(join(user, 'later'));
    expect(await sluice.owner.run(testSource, { slug: 'later' })).toMatchObject({
      connectionStatus: 'connected',
    });

    const client = await connect(await sluice.owner.agent('patient'));
    renameSync(join(user, 'later'), join(user, 'moved'));
    const answer = await client.call('later__read');
    expect(answer).toMatchObject(refusal('source_unavailable'));
    expect(JSON.stringify([answer, await client.call('list_sources')])).not.toContain(user);
    expect(await sluice.owner.run(showSource, { slug: 'later' })).toMatchObject({
      connectionStatus: 'failed',
    });
  });

  test('an agent proposes the Downloads folder, and reads it once an admin has trusted it', async () => {
    const agent = await sluice.owner.agent('asker');
    const client = await connect(agent);
    const proposed = await client.call('add_source', { slug: 'downloads', folder: '~/Downloads' });
    expect(proposed.structuredContent.link).toBe(`${sluice.url}/w/default/review/downloads`);
    await expect(agent.call('downloads__read')).rejects.toMatchObject({ code: 'tool_not_found' });

    const { trust } = await sluice.owner.run(showReview, { slug: 'downloads' });
    expect(trust.facts).toMatchObject([{ label: 'Folder', value: '~/Downloads' }]);
    await sluice.owner.run(trustSource, { slug: 'downloads', digest: trust.digest });
    expect(await textOf(client.call('downloads__read'))).toBe('e.txt');
  });
});
