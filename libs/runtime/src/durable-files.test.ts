import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test } from '@jest/globals';
import { cleanUp, onCleanUp, temporaryFolder } from '@sluice/testing';
import { move } from './durable-files.ts';

const IN_MEMORY = '/dev/shm';
const hasTwoFileSystems = existsSync(IN_MEMORY) && statSync(IN_MEMORY).dev !== statSync(tmpdir()).dev;

afterEach(cleanUp);

(hasTwoFileSystems ? test : test.skip)('a folder reaches another file system whole or not at all', () => {
  const other = mkdtempSync(join(IN_MEMORY, 'sluice-'));
  onCleanUp(async () => rmSync(other, { recursive: true }));
  const [from, to] = [join(temporaryFolder(), 'state'), join(other, 'state')];
  mkdirSync(from);
  writeFileSync(join(from, 'data'), 'rows', { mode: 0o600 });
  symlinkSync('data', join(from, 'link'));
  // It cannot be copied, so the first move ends halfway.
  execFileSync('mkfifo', [join(from, 'pipe')]);

  expect(() => move(from, to)).toThrow('pipe');
  expect(existsSync(to)).toBe(false);

  rmSync(join(from, 'pipe'));
  move(from, to);
  expect([existsSync(from), readdirSync(other)]).toEqual([false, ['state']]);
  expect([readFileSync(join(to, 'data'), 'utf8'), readlinkSync(join(to, 'link'))]).toEqual(['rows', 'data']);
  expect(statSync(join(to, 'data')).mode & 0o777).toBe(0o600);
});
