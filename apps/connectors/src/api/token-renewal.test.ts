import { renewedOf } from './token-renewal.ts';

test.each([
  [{ access_token: 'new', expires_in: 60 }, { fallbackTtlSecs: 5 }, 60],
  [{ access_token: 'new' }, { fallbackTtlSecs: 5 }, 5],
  [{ access_token: 'new' }, {}, undefined],
  [{ data: { jwt: 'new', ttl: '30' } }, { tokenField: 'data.jwt', expiresInField: 'data.ttl' }, 30],
])('the answer %j under %j gives a token that lives %s seconds', (answer, endpoint, lifeSeconds) => {
  expect(renewedOf(JSON.stringify(answer), endpoint)).toEqual({ token: 'new', lifeSeconds });
});

test.each([{}, { access_token: 7 }, { access_token: 'a\r\nb' }])('the answer %j gives no token', (answer) => {
  expect(renewedOf(JSON.stringify(answer), {})).toBeUndefined();
});
