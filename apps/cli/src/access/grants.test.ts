import { describeGrants, fallsShort, mergeGrants } from './grants.ts';

const everywhere = { source: null, role: 'explorer' };
const files = { source: 'files', role: 'operator' };

test.each([
  [[everywhere], undefined, undefined, false],
  [[everywhere], 'reader', ['files'], false],
  [[everywhere], 'operator', undefined, true],
  [[everywhere, files], 'operator', ['files'], false],
  [[everywhere, files], 'operator', undefined, true],
  [[files], undefined, ['files', 'memory'], true],
  [[], undefined, undefined, true],
])('grants %j, asked for %s on %j, fall short: %s', (grants, role, sources, expected) => {
  expect(fallsShort(grants, { role, source: sources })).toBe(expected);
});

test("grants under one path fall short of a key's other path", () => {
  const shortOf = (grant) =>
    [undefined, '/team', 'team/a/', '/team-b', '/other'].map((path) => fallsShort([grant], { path }));
  expect(shortOf({ ...files, path: 'team/' })).toEqual([false, false, false, true, true]);
  expect(shortOf(files)).not.toContain(true);
});

test('an added grant replaces only the one for its source', () => {
  const merged = mergeGrants([everywhere, files], [{ source: 'files', role: 'editor' }]);
  expect(describeGrants(merged)).toBe('explorer on all sources; editor on files');
});

test('an added grant keeps every narrowed grant on other sources', () => {
  const narrowed = { source: null, role: 'operator', tools: ['a', 'b'] };
  const merged = mergeGrants([everywhere, narrowed], [{ source: 'files', role: 'reader', path: 'docs' }]);
  expect(describeGrants(merged)).toBe(
    'reader on files under docs; explorer on all sources; operator on all sources (only a, b)',
  );
});
