const MINUTE_MS = 60_000;
export const DAY_MINUTES = 1440;
const STEPS_MINUTES = [1, 5, 15, 30, 60, 180, 360, DAY_MINUTES];
const MAX_BARS = 100;

export const PERIODS = {
  '1h': { label: 'Last hour', minutes: 60 },
  '24h': { label: 'Last 24 hours', minutes: DAY_MINUTES },
  '7d': { label: 'Last 7 days', minutes: 7 * DAY_MINUTES },
  '30d': { label: 'Last 30 days', minutes: 30 * DAY_MINUTES },
  '90d': { label: 'Last 90 days', minutes: 90 * DAY_MINUTES },
  all: { label: 'All time', minutes: undefined },
  custom: { label: 'Between two times', minutes: undefined },
};
export type Period = keyof typeof PERIODS;
export const DEFAULT_PERIOD: Period = '24h';

export function isPeriod(text: string | undefined): text is Period {
  return text !== undefined && Object.hasOwn(PERIODS, text);
}

/** The shortest round step that divides the time between two moments into few enough bars. */
export function stepMinutesFor(sinceMs: number, untilMs: number): number {
  const shortest = (untilMs - sinceMs) / MINUTE_MS / MAX_BARS;
  return STEPS_MINUTES.find((step) => step >= shortest) ?? Math.ceil(shortest / DAY_MINUTES) * DAY_MINUTES;
}

/** Moves a moment back to where a step begins on the local clock, such as the full hour or midnight. */
export function startOfStep(sinceMs: number, untilMs: number): string {
  const step = stepMinutesFor(sinceMs, untilMs);
  const start = new Date(sinceMs);
  const minutes = start.getHours() * 60 + start.getMinutes();
  start.setHours(0, minutes - (minutes % step), 0, 0);
  return start.toISOString();
}

export function startOf(period: Period): string | undefined {
  const { minutes } = PERIODS[period];
  return minutes === undefined ? undefined : startOfStep(Date.now() - minutes * MINUTE_MS, Date.now());
}

/** As a `datetime-local` field holds it. */
export function localFieldOf(time: string | undefined): string {
  if (!time) return '';
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
}
