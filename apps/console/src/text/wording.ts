const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

const relative = new Intl.RelativeTimeFormat('en');

/** "3 minutes ago", "in 24 hours". */
export function fromNow(time: string): string {
  const ms = Date.parse(time) - Date.now();
  const unit = UNITS.find(([, unitMs]) => Math.abs(ms) >= unitMs);
  if (unit) return relative.format(Math.round(ms / unit[1]), unit[0]);
  return ms > 5000 ? 'in under a minute' : 'just now';
}

export function figure(count: number): string {
  return count.toLocaleString('en');
}

/** "1 tool", "1,200 tools". */
export function counted(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;
}
