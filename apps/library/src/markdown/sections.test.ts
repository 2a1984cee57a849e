import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { editSection } from './edit-section.ts';
import { appendTo } from './line-endings.ts';
import { readPart } from './read-section.ts';
import { sectionsIn } from './sections.ts';

const outlineOf = (text) =>
  readPart(text, { outline: true }).outline.map((one) => `${one.ordinal} ${one.section}`);
const read = (text, section) => readPart(text, { section }).content;
const replace = (text, section, content) => editSection(text, { section, content, isAppend: false }).text;
const append = (text, section, content) => editSection(text, { section, content, isAppend: true }).text;

const NOTES = '# Plan\n\nSoon.\n\n# Decisions\n\n## Database\n\n- SQLite\n\n## Queue\n\nNATS\n';

test('a heading in front matter, code, HTML, a quote or a list starts no section', () => {
  const text = [
    '\ufeff---\n# comment\ntitle: x\n---',
    'Setext\n======',
    '````\n```\n# fenced\n````',
    '    # indented',
    '<!--\n# comment\n-->',
    '> # quoted',
    '- # listed',
    '#tag',
    '| a |\n|---|\n| b |\n---',
    'Two\nlines\n---',
    '### Deep ###',
  ].join('\n\n');
  const expected = ['1 setext', '1.1 setext/two-lines', '1.1.1 setext/two-lines/deep'];
  for (const ending of ['\n', '\r\n', '\r'])
    expect(outlineOf(text.replaceAll('\n', ending))).toEqual(expected);
  expect(readPart(text, { outline: true }).outline[0]).toMatchObject({ title: 'Setext', level: 1, line: 6 });
  expect(outlineOf('+++\n# comment\n+++\n# Real')).toEqual(['1 real']);
  expect(outlineOf('---\n# Real')).toEqual(['1 real']);
});

test('every section has a slug of its own, in any script', () => {
  const titles = [
    'Notes',
    'Notes',
    'Notes 1',
    '決定 事項',
    'Решения',
    'हिन्दी',
    '🎉',
    '**Bold** [link](u) `a/b`',
  ];
  const text = titles.map((title, at) => `# ${title}\n${at}\n`).join('');
  const slugs = ['notes', 'notes-1', 'notes-1-1', '決定-事項', 'решения', 'हिन्दी', 'section', 'bold-link-ab'];
  expect(outlineOf(text)).toEqual(slugs.map((slug, at) => `${at + 1} ${slug}`));
  expect(slugs.map((slug) => read(text, slug).at(-2)).join('')).toBe('01234567');
});

test('a section is found by ordinal, by slug path, by its titles, or by an end of its path', () => {
  for (const section of ['2.1', 'decisions/database', '/Decisions/Database', 'database'])
    expect(read(NOTES, section)).toBe('## Database\n\n- SQLite\n\n');
  expect(read('# Cafe\u0301 & Bar\n', 'café-bar')).toBe('# Cafe\u0301 & Bar\n');
});

test('a missing section lists those that exist, and one that is ambiguous is not guessed', () => {
  expect(() => read(NOTES, 'nope')).toThrow(
    'plan (1), decisions (2), decisions/database (2.1), decisions/queue (2.2)',
  );
  expect(() => read('# A\n## X\n# B\n## X\n', 'x')).toThrow('fits several sections: a/x (1.1), b/x (2.1)');
  const numbered = '# 2\n# 1\n';
  expect(() => read(numbered, '2')).toThrow('several');
  expect([read(numbered, '/2'), read(numbered, '2.')]).toEqual(['# 2\n', '# 1\n']);
});

test('a title finds its own section, and no other that has a like slug', () => {
  const titles = ['C++', 'C#', 'C', 'CI/CD', '✅ Done', '❌ Done', 'Release 1.10', 'Release 11.0', '🎉'];
  const text = `# Tips & Tricks\n${titles.map((title) => `## ${title}\n`).join('')}`;
  for (const title of titles) expect(read(text, title)).toBe(`## ${title}\n`);
  for (const section of ['tips--tricks/C#', 'Tips & Tricks / c#', '## C#', 'c-1'])
    expect(read(text, section)).toBe('## C#\n');
  expect(() => read('# C++\n', 'C#')).toThrow('There is no section');
  expect(read("# What's next?\n", "what's next")).toBe("# What's next?\n");
});

test("a title that is also another section's ordinal is not guessed", () => {
  const text = '# Changes\n## 2.0\n## 1.1\n';
  expect(() => read(text, '1.1')).toThrow('Write "/1.1" for the title or "1.1." for the ordinal');
  expect(['/1.1', '1.1.', '2.0'].map((section) => read(text, section))).toEqual([
    '## 1.1\n',
    '## 2.0\n',
    '## 2.0\n',
  ]);
});

test('content without a heading of its level replaces only the body', () => {
  expect(replace(NOTES, '2.1', 'Postgres')).toBe(NOTES.replace('- SQLite', 'Postgres'));
  expect(replace(NOTES, '2.1', '### Why\n')).toBe(NOTES.replace('- SQLite\n\n', '### Why\n'));
  expect(replace(NOTES, '2.1', '## Store\nfiles')).toBe(
    NOTES.replace('Database\n\n- SQLite', 'Store\nfiles'),
  );
  expect(replace('# A', 'a', 'text')).toBe('# A\ntext');
});

test("an append goes on from the last line, with the file's line endings", () => {
  const expected = NOTES.replace('- SQLite', '- SQLite\n- one\n- two');
  for (const content of ['- one\n- two', '- one\n- two\n']) {
    expect(append(NOTES, '2.1', content)).toBe(expected);
    expect(append(NOTES.replaceAll('\n', '\r\n'), '2.1', content)).toBe(expected.replaceAll('\n', '\r\n'));
  }
  expect([appendTo('a', 'b'), appendTo('a\r\n', 'b\n'), appendTo('', 'b')]).toEqual([
    'a\nb',
    'a\r\nb\r\n',
    'b',
  ]);
});

test('content from a file with a byte order mark gives the same result as any other', () => {
  const content = '## Store\nfiles\n';
  for (const edit of [replace, append, (text, _section, more) => appendTo(text, more)])
    expect(edit(NOTES, '2.1', `\ufeff${content}`)).toBe(edit(NOTES, '2.1', content));
  const marked = '\ufeff\ufeffA\n===\n';
  expect(replace(marked, '1', read(marked, '1'))).toBe(marked);
});

test('an appended rule makes no heading of the line above it', () => {
  for (const edited of [append(NOTES, '2.2', '---\nlater\n'), appendTo(NOTES, '---\nlater\n')])
    expect(edited).toBe(`${NOTES}\n---\nlater\n`);
  expect([appendTo('a', '---'), appendTo('a\n\n', '---')]).toEqual(['a\n\n---', 'a\n\n---']);
});

test('an edit never swallows the next heading', () => {
  expect(replace('# A\n\nB\n===\n', 'a', 'text\n')).toBe('# A\n\ntext\n\nB\n===\n');
  for (const content of ['```\nopen', '<!-- open'])
    expect(() => append(NOTES, '1', content)).toThrow('swallow');
});

test('nesting that the parser would cut short is refused', () => {
  expect(() => outlineOf(`# A\n${'- '.repeat(200)}x\n# B\n`)).toThrow('nested too deeply');
  expect(outlineOf(`# A\n${'- '.repeat(40)}x\n# B\n`)).toEqual(['1 a', '2 b']);
});

test('quotes that the parser would read over and over are refused, and no others', () => {
  const around = (quotes) => `# A\n${quotes}\n# B\n`;
  for (const quotes of [`${'>'.repeat(90)} a\n${'b\n'.repeat(20_000)}`, '> # a\nb\n'.repeat(2000)])
    expect(() => outlineOf(around(quotes))).toThrow('lines that do not start with >');
  for (const quotes of [`${'>'.repeat(90)} a\n${'b\n'.repeat(2000)}`, `${'>'.repeat(90)}\n`.repeat(15_000)])
    expect(outlineOf(around(quotes))).toEqual(['1 a', '2 b']);
});

test('an edit that would turn the headings before it into front matter is refused', () => {
  expect(() => append('---\n\n# A\n\n# B\n', 'b', '...')).toThrow('swallow');
});

const LINES = [
  '|| |text|more 😀  |# A|# A|## B|  ### 見出し|#|# 2|===|---|+++',
  '```|~~~|- item|  - inner|> quote|    code|<div>|<!--|-->|[a]: b|\t',
].flatMap((row) => row.split('|'));
const lines = (maxLength) =>
  fc
    .array(fc.tuple(fc.constantFrom(...LINES), fc.constantFrom('\n', '\n', '\r\n', '\r')), {
      maxLength,
      size: 'max',
    })
    .map((pairs) => pairs.flat().join(''));
const documents = fc
  .tuple(fc.constantFrom('', '\ufeff'), lines(25), fc.constantFrom('', 'end', '# End'), fc.boolean())
  .map(([mark, body, end, isCrlf]) => mark + (isCrlf ? body.replace(/\r\n?|\n/g, '\r\n') : body) + end);
const RUNS = { seed: 7, numRuns: 1000 };

test('replacing a section with itself changes no byte', () => {
  fc.assert(
    fc.property(documents, (text) => {
      for (const { ordinal, section } of readPart(text, { outline: true }).outline) {
        const content = read(text, `${ordinal}.`);
        expect(read(text, `/${section}`)).toBe(content);
        expect(replace(text, `${ordinal}.`, content)).toBe(text);
      }
    }),
    RUNS,
  );
});

test('any edit keeps the bytes and the headings outside its section, or is refused', () => {
  let edits = 0;
  fc.assert(
    fc.property(
      documents,
      lines(4),
      fc.nat(),
      fc.constantFrom(replace, append),
      (text, content, pick, edit) => {
        const sections = sectionsIn(text);
        fc.pre(sections.length > 0);
        const { start, end, ordinal } = sections[pick % sections.length];
        let edited;
        try {
          edited = edit(text, `${ordinal}.`, content);
        } catch (error) {
          if (error.message.includes('swallow')) return;
          throw error;
        }
        edits++;
        const shift = edited.length - text.length;
        expect([edited.slice(0, start), edited.slice(end + shift)]).toEqual([
          text.slice(0, start),
          text.slice(end),
        ]);
        const titlesAfter = (all, at) => all.filter((one) => one.start >= at).map(({ title }) => title);
        expect(titlesAfter(sectionsIn(edited), end + shift)).toEqual(titlesAfter(sections, end));
      },
    ),
    RUNS,
  );
  expect(edits).toBeGreaterThan(RUNS.numRuns / 2);
});

test('a last section that ends in a line of spaces is written back as it was read', () => {
  const text = '# Plan\n\nSoon.\n  ';
  expect(replace(text, 'plan', read(text, 'plan'))).toBe(text);
});

test('each slug of an outline leads to its own section, also where an accent follows a dropped sign', () => {
  const text = '# a!\u0301\n# \u00e1\n';
  const slugs = sectionsIn(text).map((section) => section.slugs[0]);
  expect(slugs.map((slug) => read(text, slug))).toEqual(['# a!\u0301\n', '# \u00e1\n']);
});

test('a heading that would be a list on its own is written back once', () => {
  const text = '[a]: a\n- \n- \nText\n';
  expect(replace(text, '1.', read(text, '1.'))).toBe(text);
});
