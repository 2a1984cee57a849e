import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { faultOfPath, normalPathOf } from '@sluice/contracts';
import MarkdownIt from 'markdown-it';
import { cursorAt, numberIn, pathIn } from '../../../apps/library/src/files/cursors.ts';
import { editSection } from '../../../apps/library/src/markdown/edit-section.ts';
import { findSection } from '../../../apps/library/src/markdown/find-section.ts';
import { sectionsIn } from '../../../apps/library/src/markdown/sections.ts';
import { parseQuery, snippetOf } from '../../../apps/library/src/search/query.ts';
import { indexingOf } from '../../../apps/library/src/search/terms.ts';
import type { Target } from '../target.ts';

const PATH = [...Array.from('//.ab 1'), '..', '.md', 'e\u0301', '\u202e'];
const MARKDOWN = [
  '\n',
  '\n',
  '\n\n',
  '\r\n',
  '\n# ',
  '\n## ',
  '\n### ',
  '\n===\n',
  '\n---\n',
  '\n```\n',
  '\n> ',
  '\n- ',
  '<!--',
  '-->',
  '<div>',
  '    ',
  'a',
  'A',
  'a-1',
  '1',
  '[a]: ',
  '\u0301',
  ...Array.from('[]*`/.# '),
];
const WORDS = [...Array.from('" "-.·§漢字ｶﾞ한ßﬁ'), 'running', 'Café', 'a', '1', '\u0301'];
const reference = new MarkdownIt({ html: true });

export const libraryPaths: Target = {
  name: 'library-paths',
  tokens: PATH,
  generate: (random) => random.text(PATH, 6),
  parse: (text) => faultOfPath(normalPathOf(text)),
  check(text) {
    const path = normalPathOf(text);
    if (faultOfPath(path)) return;
    assert.equal(normalPathOf(path), path);
    assert.equal(posix.resolve('/', path), path);
    assert.equal(normalPathOf(text.normalize('NFD')), path);
    assert.equal(pathIn(cursorAt(path)), path);
  },
};

export const cursors: Target = {
  name: 'cursors',
  tokens: [...Array.from('019-_=e'), 'Lw'],
  generate: (random) => random.pick([cursorAt(`/${random.text(PATH, 6)}`), String(random.below(1e9))]),
  parse: pathIn,
  check(text) {
    if (/^\d/.test(text)) assert(Number.isSafeInteger(numberIn(text)) && numberIn(text)! < 2 ** 31);
    else assert.match(pathIn(text), /^\//);
  },
};

export const sections: Target = {
  name: 'sections',
  tokens: MARKDOWN,
  generate: (random) => `\n${random.text(MARKDOWN, 20)}`,
  // markdown-it is quadratic in quotes. `Jobs` knows, and runs such a text on a thread with a time limit.
  parse: (text) => sectionsIn(text.replaceAll('>', '')),
  check(text, random) {
    const found = sectionsIn(text);
    // The reference knows no front matter or byte order mark.
    if (!/^(\ufeff|---)/.test(text)) {
      const headings = reference
        .parse(text, {})
        .filter(({ type, level }) => type === 'heading_open' && level === 0);
      assert.deepEqual(
        found.map(({ line }) => line),
        headings.map(({ map }) => map![0] + 1),
      );
    }
    for (const section of found) {
      for (const name of [`${section.ordinal}.`, `/${section.slugs.join('/')}`]) {
        assert.doesNotThrow(() => findSection(found, name));
        assert.equal(findSection(found, name).ordinal, section.ordinal);
      }
    }
    if (found.length === 0) return;
    const { ordinal, start, end } = random.pick(found);
    const edit = { section: `${ordinal}.`, content: text.slice(start, end), isAppend: false };
    assert.equal(editSection(text, edit).text, text);
    const edited = editSection(text, {
      ...edit,
      content: random.text(MARKDOWN, 5),
      isAppend: random.below(2) === 0,
    });
    assert(edited.text.startsWith(text.slice(0, start)) && edited.text.endsWith(text.slice(end)));
  },
};

export const queries: Target = {
  name: 'queries',
  tokens: WORDS,
  generate: (random) => random.text(WORDS, 10),
  parse: (text) => [
    indexingOf(text, 'id', '/a.md'),
    snippetOf(text, '/a.md', parseQuery(text.slice(0, 1000))),
  ],
  check(text) {
    // A file is found by its own text.
    const query = parseQuery(text);
    const indexed = new Set(indexingOf(text, 'id', '/a.md').rows.join(' ').split(' '));
    assert.deepEqual(
      [...query.terms, ...query.sequences].filter((term) => !indexed.has(term)),
      [],
    );
    if (query.phrases.length > 0) assert.notEqual(snippetOf(text, '/a.md', query), undefined);
  },
};
