import { beforeAll, expect, test } from '@jest/globals';
import {
  addSource,
  deleteFile,
  fileHistory,
  importFiles,
  listTree,
  moveFile,
  purgeFile,
  readFile,
  removeSource,
  restoreFile,
  searchFiles,
  writeFile,
} from '@sluice/contracts';
import { inEveryMode } from './harness/index.ts';

const library = 'notes';
const MIB = 1024 * 1024;
const numbers = (length) => Array.from({ length }, (_, at) => at);

function suite(sluice) {
  let agent;
  const run = (operation, path, more) => agent.run(operation, { library, path, ...more });
  const write = (path, content, more) => run(writeFile, path, { content, ...more });
  const textOf = async (path, more) => (await run(readFile, path, more)).content;
  const pathsOf = async (operation, input) =>
    (await agent.all(operation, { library, ...input })).map(({ path }) => path);
  const find = (query, more) => pathsOf(searchFiles, { query, ...more });
  const refusalOf = (call) =>
    call.then(
      () => 'done',
      ({ code, message }) => `${code}: ${message}`,
    );

  beforeAll(async () => {
    await sluice.owner.run(addSource, { slug: library, config: { type: 'library' } });
    agent = await sluice.owner.agent('scribe', { role: 'editor' });
  });

  test('every write is a version with its provenance, which can be read and restored', async () => {
    const texts = ['\ufeff# A\r\n😀\x01\r\n', '\ufeff# A\r\n😁\r\n', ''];
    for (const text of texts) await write('/versions.md', text);
    await sluice.owner.run(restoreFile, { library, path: '/versions.md', version: 1 });
    for (const [at, text] of [...texts, texts[0]].entries())
      expect(await textOf('/versions.md', { version: at + 1 })).toBe(text);
    const history = await agent.all(fileHistory, { library, path: '/versions.md', limit: 3 });
    expect(history.map((one) => `${one.version} ${one.change} ${one.agent}`)).toEqual([
      '4 restore null',
      '3 write scribe',
      '2 write scribe',
      '1 create scribe',
    ]);
    const { owner, time, provenance } = history[1];
    expect(provenance).toBe(`scribe (agent of ${owner}) at ${time}`);
    expect(await refusalOf(textOf('/versions.md', { version: 9 }))).toMatch(/^version_not_found/);
  });

  test('a stale write is refused, and told what changed', async () => {
    await write('/stale.md', '# A\nold\n', { ifVersion: 0 });
    await write('/stale.md', 'new', { section: 'a', ifVersion: 1 });
    expect(await refusalOf(write('/stale.md', 'lost', { ifVersion: 1 }))).toMatch(
      /^version_conflict: .*version 2, not 1.*\nVersion 2: write of a by scribe[^]*\n-old\n\+new$/,
    );
    expect(await refusalOf(write('/stale.md', 'lost', { ifVersion: 0 }))).toMatch(/^version_conflict/);
    const racing = await Promise.all(
      numbers(10).map((at) => refusalOf(write('/stale.md', `${at}`, { ifVersion: 2 }))),
    );
    expect(racing.filter((outcome) => outcome === 'done')).toHaveLength(1);
    expect(await textOf('/stale.md')).toBe(`${racing.indexOf('done')}`);

    await run(moveFile, '/stale.md', { to: '/fresh.md' });
    await write('/stale.md', 'another file');
    expect(await refusalOf(write('/stale.md', 'lost', { ifVersion: 1 }))).toMatch(/^version_conflict/);
  });

  test('concurrent appends and edits of different sections lose nothing', async () => {
    const sections = (body) =>
      numbers(20)
        .map((at) => `# S${at}\n\n${body(at)}\n\n`)
        .join('');
    await write(
      '/shared.md',
      sections(() => 'old'),
    );
    await Promise.all([
      ...numbers(110).map((at) => write('/log.md', `${at}\n`, { mode: 'append' })),
      ...numbers(20).map((at) => write('/shared.md', `new ${at}`, { section: `s${at}` })),
    ]);
    const lines = (await textOf('/log.md')).split(/(?<=\n)/);
    expect(lines.map(Number).sort((a, b) => a - b)).toEqual(numbers(110));
    expect(await textOf('/shared.md')).toBe(sections((at) => `new ${at}`));
    for (const version of [1, 99, 100, 101])
      expect(await textOf('/log.md', { version })).toBe(lines.slice(0, version).join(''));
  });

  test('the tree comes in pages, whole or down to a depth', async () => {
    const paths = [
      '/t/a b.md',
      '/t/a-b/c.md',
      '/t/a.md',
      '/t/a/b/c.md',
      '/t/a/d.md',
      '/t/é.md',
      '/t/😀/e.md',
    ];
    for (const path of [...paths, '/t-other/x.md', '/t0.md']) await write(path, '');
    for (const limit of [1, 2, 100]) {
      expect(await pathsOf(listTree, { path: '/t', limit })).toEqual(paths);
      expect(await pathsOf(listTree, { path: 't/', depth: 1, limit })).toEqual(
        ['a b.md', 'a-b', 'a.md', 'a', 'é.md', '😀'].map((name) => `/t/${name}`),
      );
    }
  });

  test('a move takes the history along and never overwrites', async () => {
    for (const path of ['/m/a.md', '/m/deep/b.md', '/n/deep/b.md']) await write(path, `was at ${path}`);
    expect(await refusalOf(run(moveFile, '/m', { to: '/n' }))).toMatch(/^file_exists: \/n\/deep\/b.md/);
    expect(await refusalOf(run(moveFile, '/m', { to: '/m/in' }))).toMatch(/into itself/);
    expect(await pathsOf(listTree, { path: '/m' })).toHaveLength(2);
    expect(await run(moveFile, '/m', { to: '/o' })).toMatchObject({ files: 2 });
    expect(await pathsOf(fileHistory, { path: '/o/deep/b.md' })).toEqual(['/o/deep/b.md', '/m/deep/b.md']);
    expect([await find('"was at"', { path: '/o' }), await find('was', { path: '/m' })]).toEqual([
      ['/o/deep/b.md', '/o/a.md'],
      [],
    ]);
  });

  test('a delete is soft, and only a person purges', async () => {
    const files = numbers(200).map((at) => ({ path: `/${at}.md`, content: 'ephemeral' }));
    await sluice.owner.run(importFiles, { library, path: '/d', files });
    await write('/d/last.md', 'ephemeral');
    expect(await refusalOf(run(deleteFile, '/d'))).toMatch(/recursive/);
    expect(await run(deleteFile, '/d', { recursive: true })).toMatchObject({ files: 201 });
    expect(await refusalOf(textOf('/d/last.md'))).toMatch(/^path_not_found: .*restore_file/);
    expect([await find('ephemeral'), await pathsOf(listTree, { path: '/d' })]).toEqual([[], []]);
    expect(await pathsOf(listTree, { deleted: true })).toHaveLength(201);

    await run(restoreFile, '/d/last.md');
    await write('/d/0.md', 'anew');
    expect(await refusalOf(run(restoreFile, '/d/0.md'))).toMatch(/^file_exists/);
    expect([await find('ephemeral'), await textOf('/d/0.md', { version: 1 })]).toEqual([
      ['/d/last.md'],
      'ephemeral',
    ]);

    expect(await refusalOf(run(purgeFile, '/d'))).toMatch(
      /^person_required: .*\/w\/default\/libraries\/notes/,
    );
    expect(await sluice.owner.run(purgeFile, { library, path: '/d' })).toMatchObject({ files: 199 });
    expect(await refusalOf(run(restoreFile, '/d/1.md'))).toMatch(/^path_not_found/);
    expect(await pathsOf(listTree, { path: '/d' })).toEqual(['/d/0.md', '/d/last.md']);
  });

  test('a deleted file outlasts another that is moved to its path', async () => {
    for (const name of ['old', 'new']) await write(`/r/${name}.md`, name);
    await run(deleteFile, '/r/old.md');
    await run(moveFile, '/r/new.md', { to: '/r/old.md' });
    expect(await refusalOf(run(restoreFile, '/r/old.md'))).toMatch(/^file_exists: .*Move that away/);
    await run(moveFile, '/r/old.md', { to: '/r/new.md' });
    await run(restoreFile, '/r/old.md');
    expect([await textOf('/r/old.md'), await textOf('/r/new.md')]).toEqual(['old', 'new']);
  });

  test('search finds words in any script, and ranks titles and frequent words first', async () => {
    const texts = {
      '/s/title.md': '# Databases\n',
      '/s/often.md': 'database, database, database',
      '/s/once.md': `${'filler '.repeat(50)}We chose a database for the Café in der Straße.`,
      '/s/ja.md': '東京都でデータベースを選んだ',
      '/s/kyoto.md': '京都と東京',
      '/s/th.md': 'เราเลือกฐานข้อมูลแล้ว',
      '/s/more.md': 'Выбрали БАЗУ. قَاعِدَة. डेटाबेस चुना. 데이터베이스를',
    };
    for (const [path, text] of Object.entries(texts)) await write(path, text);
    const expected = {
      DATABASE: ['title', 'often', 'once'],
      'cafe\u0301 strasse': ['once'],
      '"chose a database"': ['once'],
      '"database chose"': [],
      'database 東京': [],
      東京都: ['ja'],
      東: ['kyoto', 'ja'],
      ﾃﾞｰﾀ: ['ja'],
      ฐานข้อมูล: ['th'],
      'базу قاعدة डेटाबेस 데이터베이스': ['more'],
      ['데이터'.normalize('NFD')]: ['more'],
      'kyoto.md': ['kyoto'],
      kyoto: ['kyoto'],
      '" \' \\ * & | ! ( :': [],
      'chose* NOT (a OR': [],
    };
    for (const [query, names] of Object.entries(expected))
      expect([query, await find(query, { path: '/s', limit: 2 })]).toEqual([
        query,
        names.map((name) => `/s/${name}.md`),
      ]);
    const [{ snippet }] = (await run(searchFiles, '/s', { query: 'chose' })).items;
    expect(snippet).toMatch(/^….{0,60}We chose a database for the Café in der Straße\.$/);
  });

  test('search follows each change of a long file, through a move and the trash', async () => {
    const filler = 'the same line again\n'.repeat(5000);
    const found = async () =>
      (
        await Promise.all(['okapi', 'tapir', 'quoll', 'again'].map((word) => find(word, { path: '/long' })))
      ).map((paths) => paths.join());
    await write('/long/quoll.md', `# One\n\nokapi\n\n# Two\n\n${filler}`);
    await write('/long/quoll.md', 'tapir', { section: 'one' });
    await run(moveFile, '/long/quoll.md', { to: '/long/b.md' });
    expect(await found()).toEqual(['', '/long/b.md', '', '/long/b.md']);
    await run(deleteFile, '/long/b.md');
    await run(restoreFile, '/long/b.md', { version: 1 });
    await write('/long/b.md', 'quoll', { mode: 'append' });
    expect(await found()).toEqual(['/long/b.md', '', '/long/b.md', '/long/b.md']);
  });

  test('a large file is searched and edited by section, up to the limit', async () => {
    const words = numbers(200_000)
      .map((at) => `w${at}`)
      .join(' ');
    await write('/large.md', `# First\n${words}\n# Last\nend\n`);
    await write('/large.md', 'zebra', { section: 'last', append: true });
    expect(await textOf('/large.md', { section: '2' })).toBe('# Last\nend\nzebra\n');
    expect([await find('w1 w199999 zebra'), await find('w1 w200000')]).toEqual([['/large.md'], []]);
    expect(await refusalOf(textOf('/large.md', { section: 'middle' }))).toMatch(
      /^section_not_found: .*first \(1\), last \(2\)/,
    );

    expect([await find('"w7 w8"'), await find('"w8 w7"')]).toEqual([['/large.md'], []]);

    await write('/full.md', 'x'.repeat(8 * MIB));
    const tooLarge = /^file_too_large: .*8388608 \(SLUICE_MAX_LIBRARY_FILE_BYTES\)/;
    expect(await refusalOf(write('/full.md', 'x', { mode: 'append' }))).toMatch(tooLarge);
    expect(await refusalOf(write('/full.md', 'é'.repeat(4 * MIB + 1)))).toMatch(tooLarge);
    expect(await run(readFile, '/full.md', { outline: true })).toMatchObject({
      version: 1,
      bytes: 8 * MIB,
      outline: [],
    });
  }, 120_000);

  test('a bad path or text is refused with its cause', async () => {
    expect(await refusalOf(write('/a/../b.md', ''))).toMatch(/^invalid_input: path: No name .* dot/);
    expect(await refusalOf(write('/a.txt', ''))).toMatch(/^invalid_input: path: .* ends in \.md/);
    expect(await refusalOf(write('/a.md', '\ud800'))).toMatch(/^invalid_input: content: /);
    expect(await refusalOf(textOf('/absent.md'))).toMatch(/^path_not_found/);
    expect(await refusalOf(run(listTree, '/', { cursor: '!' }))).toMatch(/^invalid_input: cursor/);
  });

  test('libraries share nothing, and one that holds files is not removed', async () => {
    const other = { library: 'other', path: '/log.md' };
    await sluice.owner.run(addSource, { slug: 'other', config: { type: 'library' } });
    await agent.run(writeFile, { ...other, content: 'unique' });
    expect([await find('unique'), await pathsOf(listTree, { library: 'other' })]).toEqual([[], ['/log.md']]);
    await agent.run(deleteFile, other);
    expect(await refusalOf(sluice.owner.run(removeSource, { slug: 'other' }))).toMatch(/^library_not_empty/);
    await sluice.owner.run(purgeFile, other);
    await sluice.owner.run(removeSource, { slug: 'other' });
  });

  test('every acknowledged write survives a SIGKILL', async () => {
    const acknowledged = [];
    let crash;
    const appendUntilCrash = async (writer) => {
      for (let at = 0; !crash; at++) {
        await write('/durable.md', `${writer}.${at}`, { mode: 'append' });
        if (acknowledged.push(`${writer}.${at}`) === 30) crash = sluice.crash();
      }
    };
    await Promise.allSettled(numbers(5).map(appendUntilCrash));
    await Promise.resolve(crash);
    await sluice.start();
    expect(acknowledged.length).toBeGreaterThanOrEqual(30);
    expect((await textOf('/durable.md')).split('\n')).toEqual(expect.arrayContaining(acknowledged));
  }, 240_000);
}

inEveryMode(suite, {}, { library: 2, auth: 1, connectors: 1 });
