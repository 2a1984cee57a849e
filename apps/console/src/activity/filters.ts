import { type AuditFilters, Outcome } from '@sluice/contracts';
import { useLocation } from 'wouter';
import { useSearch } from 'wouter/use-browser-location';
import { DEFAULT_PERIOD, isPeriod, type Period, startOf } from './periods.ts';

/** The filters as the page's address holds them. `since` and `until` count only for the period `custom`. */
export type Chosen = AuditFilters & { period: Period };

export interface Filters {
  chosen: Chosen;
  /** Whether anything but the period narrows the records. */
  isNarrowed: boolean;
  change: (changes: Partial<Chosen>) => void;
}

export const NO_NAMES = { agent: undefined, source: undefined, tool: undefined, outcome: undefined };

export function useFilters(): Filters {
  const [path, navigate] = useLocation();
  const chosen = chosenIn(useSearch());
  return {
    chosen,
    isNarrowed: Boolean(chosen.agent ?? chosen.source ?? chosen.tool ?? chosen.outcome),
    change: (changes) =>
      navigate(path + queryOf({ ...chosenIn(location.search), ...changes }), { replace: true }),
  };
}

export function queryOf({ period, since, until, ...names }: Chosen): string {
  const fields = {
    ...names,
    period: period !== DEFAULT_PERIOD && period,
    ...(period === 'custom' && { since, until }),
  };
  const query = String(
    new URLSearchParams(Object.entries(fields).filter((field): field is [string, string] => !!field[1])),
  );
  return query && `?${query}`;
}

/** What the API takes. A period such as the last hour is reckoned from now. */
export function auditFiltersOf({ period, since, until, ...names }: Chosen): AuditFilters {
  return period === 'custom' ? { ...names, since, until } : { ...names, since: startOf(period) };
}

function chosenIn(search: string): Chosen {
  const query = new URLSearchParams(search);
  const text = (name: string): string | undefined => query.get(name) || undefined;
  const time = (name: string): string | undefined => new Date(text(name) ?? NaN).toJSON() ?? undefined;
  const period = text('period');
  return {
    period: isPeriod(period) ? period : DEFAULT_PERIOD,
    since: time('since'),
    until: time('until'),
    agent: text('agent'),
    source: text('source'),
    tool: text('tool'),
    outcome: Outcome.safeParse(text('outcome')).data,
  };
}
