import { expect, test } from '@jest/globals';
import { readDatabaseUrl } from './database-url.ts';

test.each([
  'postgres://sluice:a%2Fb%40c@db.example.com:5432/sluice',
  'postgresql://sluice@[::1]/sluice?sslmode=no-verify',
  'postgres:///sluice?host=/var/run/postgresql',
])('%s is taken as it is', (url) => expect(readDatabaseUrl(url)).toBe(url));

test('sslmode=require checks the certificate', () => {
  expect(readDatabaseUrl('postgres://db/sluice?sslmode=require')).toBe(
    'postgres://db/sluice?sslmode=verify-full',
  );
});

test.each([
  'mysql://sluice:hunter2@db/sluice',
  'host=db password=hunter2',
  'postgres://sluice:12/hunter2@db/sluice',
  'postgres://sluice:#hunter2@db/sluice',
  'postgres://sluice:?hunter2@db/sluice',
  'postgres://sluice:100%hunter2@db/sluice',
  'postgres://sluice:hunter2@db:port/sluice',
])('%s is refused without its password', (url) => {
  expect(() => readDatabaseUrl(url)).toThrow(/^DATABASE_URL (?!.*hunter2)/);
});
