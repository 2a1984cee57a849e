import { safeLine } from '@sluice/contracts';
import type { Command } from 'commander';
import { print } from '../output/print.ts';
import { count, done } from '../output/style.ts';

/** A file that an import or an export left out. */
export interface Failed {
  path: string;
  cause: string;
}

/** The other files have gone through, but the command fails. */
export function printTransfer(command: Command, outcome: { failed: Failed[] }, summary: string): void {
  const { failed } = outcome;
  if (failed.length > 0) process.exitCode = 1;
  print(command, outcome, () => [
    done(safeLine(summary)),
    ...(failed.length > 0 ? [`${count(failed.length, 'file')} failed:`] : []),
    ...failed.map(({ path, cause }) => `  ${safeLine(`${path}: ${cause}`)}`),
  ]);
}
