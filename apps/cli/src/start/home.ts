import { chmodSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import { tryLock } from '@sluice/processes';
import { readServerFile } from './server-file.ts';

export function prepareHome(home: string): void {
  try {
    mkdirSync(join(home, 'run'), { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
  } catch (error) {
    throw new SluiceError('invalid_setting', `SLUICE_HOME cannot be used: ${(error as Error).message}`);
  }
}

/** Keeps a second Sluice out of this home. */
export function lockHome(home: string): void {
  const release = tryLock(join(home, 'run', 'lock'));
  if (!release) {
    const other = readServerFile(home);
    const where = other ? ` (process ${other.pid}, at ${other.url})` : '';
    throw new SluiceError(
      'invalid_setting',
      `Sluice is already running with the home ${home}${where}. Stop it, or set another SLUICE_HOME.`,
    );
  }
  process.once('exit', release);
}
