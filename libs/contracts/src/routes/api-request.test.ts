import { normalizePath, segmentsOf } from './api-path.ts';
import { apiRequestOf } from './api-request.ts';

test.each([
  ['', '/'],
  ['//a///b/', '/a/b/'],
  ['%61%2fb/é c#d', '/a%2Fb/%C3%A9%20c%23d'],
  ['100%', '/100%25'],
  ['.well-known/a..b/items:get', '/.well-known/a..b/items:get'],
])('the path %j is sent as %j, which stays as it is', (given, sent) => {
  expect([normalizePath(given), normalizePath(sent)]).toEqual([sent, sent]);
});

test.each([
  ...[
    '..',
    'a/./b',
    'a/%2e%2E/b',
    'a%2F..%2Fb',
    'a/%252e%252e',
    'a/..;x/b',
    'a\\b',
    'a%00',
    'https://example.com/a',
  ].map((path) => ({ path })),
  { path: 'a?_method=DELETE' },
  { path: 'a', params: { method: 'delete' } },
  { path: 'a', headers: { 'X-HTTP-Method-Override': 'DELETE' } },
  { path: 'a', headers: { X_Original_URL: '/admin' } },
  { method: 'POST', path: 'a', body: { _method: 'DELETE' } },
  { method: 'POST', path: 'a', body: '{"_method":"DELETE"}' },
])('%j is refused', (args) => {
  expect(() => apiRequestOf(undefined, args)).toThrow(expect.objectContaining({ code: 'invalid_input' }));
});

test('parameters join the query of the path', () => {
  const params = { method: 'photos.search', tag: ['a', 'b c'], page: null };
  expect(apiRequestOf(undefined, { path: 'a?q=x y', params }).query).toBe(
    'q=x%20y&method=photos.search&tag=a&tag=b%20c',
  );
});

test("a byte order mark stays in its segment, which is then not a grant's prefix", () => {
  expect(segmentsOf(normalizePath('\ufeffpublic/a'))).toEqual(['\ufeffpublic', 'a']);
});
