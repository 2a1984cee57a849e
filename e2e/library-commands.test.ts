import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from '@jest/globals';
import { deleteFile, purgeFile, readFile, writeFile } from '@sluice/contracts';
import { temporaryFolder } from '@sluice/testing';
import { inOneProcess } from './harness/index.ts';

const GOOD = { 'a.md': '\ufeff# A\r\n\r\ntext', 'deep/er/日本.MD': '', 'cafe\u0301.md': 'x' };
const BAD = { 'latin.md': Buffer.from('caf\xe9', 'latin1'), 'big.md': 'x'.repeat(2000), ' lead.md': '' };
const OTHER = { 'image.png': 'x', '.obsidian/a.md': 'x' };

inOneProcess(
  (sluice) => {
    test('a folder goes in and comes out byte for byte, and what cannot is named', async () => {
      const [from, to] = [temporaryFolder(), join(temporaryFolder(), 'out')];
      for (const [name, content] of Object.entries({ ...GOOD, ...BAD, ...OTHER })) {
        mkdirSync(dirname(join(from, name)), { recursive: true });
        writeFileSync(join(from, name), content);
      }
      symlinkSync('a.md', join(from, 'link.md'));
      expect(await sluice.succeed('library add notes')).toContain('connected');

      const first = await sluice.cli(`library import notes ${from} --path /in --json`);
      const { failed, ...counts } = JSON.parse(first.stdout);
      expect([first.code, counts]).toEqual([1, { created: 3, updated: 0, unchanged: 0, ignored: 2 }]);
      expect(failed.map(({ path, cause }) => `${path} ${cause}`).sort()).toEqual([
        expect.stringMatching(/lead.md .*space/),
        expect.stringMatching(/big.md .*SLUICE_MAX_LIBRARY_FILE_BYTES/),
        expect.stringMatching(/latin.md .*not UTF-8/),
      ]);
      expect((await sluice.cli(`library import notes ${from} --path /in`)).stdout).toContain(
        '0 new, 0 updated, 3 unchanged',
      );

      await sluice.succeed(`library export notes ${to} --path /in`);
      for (const [name, content] of Object.entries(GOOD))
        expect(readFileSync(join(to, name.normalize()), 'utf8')).toBe(content);
    }, 120_000);

    test('an export follows no link out of its folder', async () => {
      const [to, elsewhere] = [temporaryFolder(), temporaryFolder()];
      symlinkSync(elsewhere, join(to, 'in'));
      expect(await sluice.cli(`library export notes ${to}`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('not empty'),
      });
      expect(readdirSync(elsewhere)).toEqual([]);
    });

    test('the everyday commands', async () => {
      await sluice.succeed(['library', 'write', 'notes', 'day.md', '# Done\nnothing\n']);
      await sluice.succeed('library append notes day.md lunch --section done --if-version 1');
      await sluice.succeed('library move notes day.md /days/1.md');
      await sluice.succeed('library delete notes /days --recursive');
      await sluice.succeed('library restore notes /days');
      const reads = [
        'list',
        'tree notes --depth 1',
        'read notes days/1.md --at 1',
        'outline notes days/1.md',
        'search notes lunch',
        'history notes days/1.md',
      ];
      expect(await Promise.all(reads.map((words) => sluice.succeed(`library ${words}`)))).toEqual([
        expect.stringMatching(/notes +operator on \//),
        expect.stringMatching(/\/days\/\s+\/in\//),
        '# Done\nnothing\n',
        expect.stringMatching(/1 +done +1/),
        expect.stringMatching(/\/days\/1.md +# Done nothing lunch/),
        expect.stringMatching(/restore[^]*delete[^]*move[^]*append of done[^]*create/),
      ]);
    }, 120_000);

    test('text may start with a dash, and a mistyped option is never taken for text', async () => {
      await sluice.succeed(['library', 'write', 'notes', 'list.md', '- one', '--if-version', '0']);
      expect(await sluice.cli('library write notes list.md --jsno')).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("unknown option '--jsno'"),
      });
      expect((await sluice.owner.run(readFile, { library: 'notes', path: '/list.md' })).content).toBe(
        '- one',
      );
    });

    test('an export of a mistyped folder fails', async () => {
      expect(await sluice.cli(`library export notes ${temporaryFolder()} --path /dyas`)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('no files under /dyas'),
      });
    });

    test('a purge leaves nothing of a file on the disk', async () => {
      const file = { library: 'notes', path: '/qqpathqq.md' };
      for (const content of ['xxfirstxx', 'zzsecondzz'])
        await sluice.owner.run(writeFile, { ...file, content });
      await sluice.owner.run(deleteFile, file);
      const stored = () =>
        ['', '-wal']
          .map((end) => join(sluice.home, 'data', `library.sqlite${end}`))
          .map((name) => (existsSync(name) ? readFileSync(name, 'latin1') : ''))
          .join('');
      expect(stored()).toContain('xxfirstxx');
      await sluice.owner.run(purgeFile, file);
      expect(stored().match(/pathqq|firstxx|secondzz/g)).toBeNull();
    });
  },
  { SLUICE_MAX_LIBRARY_FILE_BYTES: '1000' },
);
