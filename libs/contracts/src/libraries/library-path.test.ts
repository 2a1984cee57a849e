import { expect, test } from '@jest/globals';
import { parseInput } from '../core/parse-input.ts';
import { FilePath, FolderPath, overlapOf } from './library-path.ts';

test('a path has one spelling', () => {
  for (const path of ['/café/A.md', 'café/A.md', '/cafe\u0301/A.md'])
    expect(FilePath.parse(path)).toBe('/café/A.md');
  expect(['', '/', 'team/', '/team'].map((path) => FolderPath.parse(path))).toEqual([
    '/',
    '/',
    '/team',
    '/team',
  ]);
});

test.each([
  ['/team/../b/a.md', 'dot'],
  ['/.git/a.md', 'dot'],
  ['/team//a.md', 'two slashes'],
  ['//a.md', 'two slashes'],
  ['team\\a.md', 'with /'],
  ['/a\0.md', 'control'],
  ['/a\u202e.md', 'invisible'],
  ['/a\ud800.md', 'invisible'],
  ['/team /a.md', 'space'],
  ['/a.md/b.md', "folder's name"],
  ['/a.txt', 'ends in .md'],
  [`/${'é'.repeat(127)}.md`, '255 bytes'],
  [`/a${'\u0301\u0323'.repeat(1_000_000)}.md`, '1024 bytes'],
  [`${'/a'.repeat(511)}.md`, '1024 bytes'],
])('bad path %# is refused with its cause', (path, cause) => {
  expect(() => parseInput(FilePath, path)).toThrow(cause);
});

test('prefixes overlap a path by whole names', () => {
  const prefixes = ['/a/b', '/a/b/c', '/a-b', '/a/d.md'];
  expect(['/', '/a', '/a/b/x', '/a/bc'].map((path) => overlapOf(prefixes, path))).toEqual([
    ['/a/b', '/a-b', '/a/d.md'],
    ['/a/b', '/a/d.md'],
    ['/a/b/x'],
    [],
  ]);
});
