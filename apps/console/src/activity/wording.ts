import type { Outcome } from '@sluice/contracts';
import { counted } from '../text/wording.ts';
import { DAY_MINUTES } from './periods.ts';

export const OUTCOMES: Record<Outcome, { label: string; color: string; meaning: string }> = {
  ok: { label: 'OK', color: 'green', meaning: 'It ran.' },
  error: { label: 'Error', color: 'red', meaning: 'The source reported an error, or could not be reached.' },
  refused: { label: 'Refused', color: 'yellow', meaning: 'Sluice did not let it run.' },
  held: { label: 'Held', color: 'yellow', meaning: "It had to wait for a person's approval." },
  cancelled: { label: 'Cancelled', color: 'gray', meaning: 'The caller gave up.' },
  outcome_unknown: { label: 'Unknown', color: 'red', meaning: 'It may have taken effect.' },
  started: { label: 'Started', color: 'gray', meaning: 'It is still running, or Sluice never saw its end.' },
};

/** "140 ms", "2.5 s". Records count whole milliseconds. */
export function duration(ms: number | null): string {
  if (ms === null) return '–';
  if (ms === 0) return '<1 ms';
  return ms < 1000 ? `${ms} ms` : `${(ms / 1000).toLocaleString('en', { maximumFractionDigits: 1 })} s`;
}

export function share(part: number, whole: number): string {
  return (part / whole).toLocaleString('en', { style: 'percent', maximumSignificantDigits: 2 });
}

const DAY = { month: 'short', day: 'numeric' } as const;
const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const day = new Intl.DateTimeFormat('en', DAY);
const minute = new Intl.DateTimeFormat('en', { ...DAY, ...CLOCK });
const second = new Intl.DateTimeFormat('en', { ...DAY, ...CLOCK, second: '2-digit' });
const dayWithYear = new Intl.DateTimeFormat('en', { ...DAY, year: 'numeric' });

/** When a chart's step begins. */
export function stepLabel(start: string, stepMinutes: number): string {
  if (stepMinutes < DAY_MINUTES) return minute.format(new Date(start));
  // When the clocks go back, a day of 24 hours begins just before midnight.
  return (stepMinutes > DAY_MINUTES ? dayWithYear : day).format(Date.parse(start) + 3_600_000);
}

export function stepLength(minutes: number): string {
  if (minutes >= DAY_MINUTES) return counted(minutes / DAY_MINUTES, 'day');
  return minutes >= 60 ? counted(minutes / 60, 'hour') : counted(minutes, 'minute');
}

export function recordTime(time: string): string {
  const isOld = Date.now() - Date.parse(time) > 300 * 86_400_000;
  return (isOld ? dayWithYear : second).format(new Date(time));
}
