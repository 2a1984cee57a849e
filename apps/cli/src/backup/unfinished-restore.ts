import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SluiceError } from '@sluice/contracts';
import { flushToDisk } from '@sluice/runtime';

/** While the data and the folders may be of different states, a note in the home keeps Sluice from using them. */
export async function withUnfinishedNote<Result>(
  home: string,
  note: string,
  swap: () => Promise<Result>,
): Promise<Result> {
  writeFileSync(noteIn(home), `${note}\n`, { flag: 'a', mode: 0o600, flush: true });
  flushToDisk(home);
  const result = await swap();
  rmSync(noteIn(home));
  flushToDisk(home);
  return result;
}

export function assertNoUnfinishedRestore(home: string): void {
  if (!existsSync(noteIn(home))) return;
  throw new SluiceError(
    'invalid_setting',
    `A restore has not finished. Nothing is lost: run sluice restore again.\n${readFileSync(noteIn(home), 'utf8').trim()}`,
  );
}

function noteIn(home: string): string {
  return join(home, 'unfinished-restore.txt');
}
