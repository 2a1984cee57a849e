import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { rgPath } from '@vscode/ripgrep';

/** What the ripgrep that Sluice ships prints for a whole folder. */
export async function ripgrep(folder, ...flags) {
  const all = ['--no-config', '--no-require-git', '--line-number', ...flags, '.'];
  return (await promisify(execFile)(rgPath, all, { cwd: folder })).stdout;
}
