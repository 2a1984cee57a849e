import { Outcome } from '@sluice/contracts';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { durationInSeconds } from '../input/values.ts';

const ISO_TIME = /^(\d{4}-\d\d-\d\d)([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/;

export function withFilters(command: Command): Command {
  return command
    .option('--agent <name>', "only this agent's records, and the decisions on its calls")
    .option('--source <slug>', 'only this source')
    .option('--tool <name>', "only this tool, by the source's own name for it")
    .addOption(new Option('--outcome <outcome>', 'only this outcome').choices(Outcome.options))
    .option('--since <time>', 'from a time (2027-01-31, "2027-01-31 09:00") or an age (2h, 7d)', pointInTime)
    .option('--until <time>', 'before a time or an age', pointInTime);
}

/** A time with no zone is local, as `audit list` shows it. */
function pointInTime(text: string): string {
  if (/^\d+[a-z]$/.test(text)) return new Date(Date.now() - durationInSeconds(text) * 1000).toISOString();
  const [, day, clock = 'T00:00'] = ISO_TIME.exec(text) ?? [];
  const time = new Date(`${day}T${clock.slice(1)}`);
  // Date takes 31 February for a day in March.
  if (time.getTime() && new Date(day!).toISOString().startsWith(day!)) return time.toISOString();
  throw new InvalidArgumentError(
    'Give a time such as 2027-01-31 or 2027-01-31T09:00Z, or an age such as 2h.',
  );
}
