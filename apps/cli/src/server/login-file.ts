import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { replaceFile } from '@sluice/runtime';

/** What `sluice login` keeps. */
export interface Login {
  url: string;
  token: string;
}

function pathIn(home: string): string {
  return join(home, 'login.json');
}

export function readLogin(home: string): Login | undefined {
  return existsSync(pathIn(home)) ? (JSON.parse(readFileSync(pathIn(home), 'utf8')) as Login) : undefined;
}

export function writeLogin(home: string, login: Login): void {
  mkdirSync(home, { recursive: true, mode: 0o700 });
  replaceFile(pathIn(home), JSON.stringify(login));
}

export function removeLogin(home: string): void {
  rmSync(pathIn(home), { force: true });
}
