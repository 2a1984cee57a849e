import { safeJson, safeText } from '@sluice/contracts';
import type { Command } from 'commander';
import { type Cell, table } from './layout.ts';
import { paint } from './style.ts';

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

/** Prints a command's result: `value` under `--json`, and otherwise the lines for a person. */
export function print(command: Command, value: unknown, describe: () => string | string[]): void {
  const text = wantsJson(command) ? safeJson(value, 2) : [describe()].flat().join('\n');
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printList<Row>(
  command: Command,
  rows: Row[],
  whenEmpty: string,
  columns: Record<string, (row: Row) => Cell>,
): void {
  print(command, rows, () => (rows.length > 0 ? table(rows, columns) : whenEmpty));
}

export function warn(message: string): void {
  process.stderr.write(`${paint('yellow', 'Warning:', process.stderr)} ${safeText(message)}\n`);
}
