import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@sluice/testing';
import { readServerFile, writeServerFile } from './server-file.ts';

test('a server is found while it runs, and not once another process has its pid', () => {
  const home = temporaryFolder();
  writeServerFile(home, 'http://127.0.0.1:7420');
  expect(readServerFile(home)).toMatchObject({ url: 'http://127.0.0.1:7420', pid: process.pid });

  const file = join(home, 'server.json');
  const written = JSON.parse(readFileSync(file, 'utf8'));
  writeFileSync(file, JSON.stringify({ ...written, birth: `before ${written.birth}` }));
  expect(readServerFile(home)).toBeUndefined();
});
