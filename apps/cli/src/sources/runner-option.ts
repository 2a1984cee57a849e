import { DEFAULT_RUNNER } from '@sluice/contracts';
import { Option } from 'commander';
import { slug } from '../input/values.ts';

export function runnerOption(): Option {
  return new Option(
    '--runner <name>',
    `use the machine whose connectors have this SLUICE_RUNNER (default: ${DEFAULT_RUNNER})`,
  ).argParser(slug);
}

/** On another runner's machine, this one's folders mean nothing. */
export function isElsewhere(runner: string = DEFAULT_RUNNER): boolean {
  return runner !== DEFAULT_RUNNER;
}
