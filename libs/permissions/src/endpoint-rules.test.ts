import { EndpointRules } from './endpoint-rules.ts';

const rules = new EndpointRules({
  allowedApiEndpoints: [{ method: 'post', path: '^/orders/[^/]+$' }],
  blockedApiEndpoints: [{ method: 'GET', path: 'users/me$' }],
});

test.each([
  ['POST', '/orders/1', 'allowed'],
  ['PUT', '/orders/1', 'action'],
  ['POST', '/orders/1%2Frefund', 'action'],
  ['POST', '/%EF%BB%BForders/1', 'action'],
  ['GET', '/%EF%BB%BFusers/me', 'blocked'],
  ['GET', '/users/meg', 'read'],
  ['HEAD', '/users/me', 'blocked'],
  ['GET', '/Users/me/', 'blocked'],
  ['GET', '/users%2Fme', 'blocked'],
  ['GET', '/users;a=b/me', 'blocked'],
])('%s %s is %s', (method, path, expected) => {
  const ruling = rules.rule(method, path);
  expect(ruling.blockedBy ? 'blocked' : ruling.class).toBe(expected);
});

test.each([
  ['/api/v1.0/admin', '/admin/users', true],
  ['^API/v1\\.0/admin', '/admin', true],
  ['/api/v1.0/admin', '/items', false],
  ['/a', '/items', false],
])('below the base path /api/v1.0, whether %s blocks %s is %s', (block, path, expected) => {
  const based = new EndpointRules({ blockedApiEndpoints: [{ method: '*', path: block }] }, [], '/api/v1.0');
  expect(based.rule('GET', path).blockedBy !== undefined).toBe(expected);
});

const typed = new EndpointRules({}, [
  { route: { method: 'GET', path: '/Orders/{id}' }, blockedBy: 'getOrder' },
  { route: { method: 'GET', path: '/Orders/search' }, blockedBy: undefined },
  { route: { method: 'POST', path: '/jobs/{id}:cancel' }, blockedBy: 'cancel' },
  { route: { method: 'POST', path: '/jobs/{id}' }, blockedBy: undefined },
]);

test.each([
  ['GET', '/Orders/a%2Fb', 'getOrder'],
  ['HEAD', '/orders%2F1/', 'getOrder'],
  ['GET', '/Orders/Search', 'getOrder'],
  ['GET', '/Orders/search', undefined],
  ['GET', '/Orders/1/lines', undefined],
  ['PUT', '/Orders/1', undefined],
  ['POST', '/jobs/1%3Acancel', 'cancel'],
  ['POST', '/jobs/1', undefined],
])('with blocked typed tools, %s %s is blocked by %s', (method, path, pattern) => {
  expect(typed.rule(method, path).blockedBy).toBe(pattern);
});
