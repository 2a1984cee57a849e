import { type AuditSummary, listAudit, type SluiceClient, summarizeAudit } from '@sluice/contracts';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { clientFor } from '../api/client.ts';
import { useWorkspace } from '../shell/workspace.ts';
import { Loaded } from '../ui/states.tsx';
import classes from './activity.module.css';
import { Breakdown } from './breakdown.tsx';
import { Charts } from './charts.tsx';
import { auditFiltersOf, type Chosen, type Filters } from './filters.ts';
import { NothingFound } from './nothing-found.tsx';
import { startOfStep, stepMinutesFor } from './periods.ts';

const REFRESH_MS = 30_000;
const HOUR_MS = 3_600_000;

export function Overview(filters: Filters): ReactNode {
  const { chosen } = filters;
  const { slug } = useWorkspace();
  const summary = useQuery({
    queryKey: ['activity', slug, summarizeAudit.name, chosen],
    queryFn: () => summarize(clientFor(slug), chosen),
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !state.error && REFRESH_MS,
  });
  return (
    <Loaded query={summary}>
      {({ sources, agents, ...overTime }) =>
        overTime.total.calls === 0 ? (
          <NothingFound noun="call" {...filters} />
        ) : (
          <div className={classes.overview} aria-busy={summary.isPlaceholderData}>
            <Charts {...overTime} />
            <Breakdown by="source" nameless="No source" groups={sources} chosen={chosen} />
            <Breakdown by="agent" nameless="People" groups={agents} chosen={chosen} />
          </div>
        )
      }
    </Loaded>
  );
}

async function summarize(
  client: SluiceClient,
  chosen: Chosen,
): Promise<AuditSummary & { stepMinutes: number }> {
  const filters = auditFiltersOf(chosen);
  const untilMs = filters.until ? Date.parse(filters.until) : Date.now();
  const since = filters.since ?? (await startOfLog(client, untilMs));
  const stepMinutes = stepMinutesFor(Date.parse(since), untilMs);
  return { ...(await client.call(summarizeAudit, { ...filters, since, stepMinutes })), stepMinutes };
}

async function startOfLog(client: SluiceClient, untilMs: number): Promise<string> {
  const [oldest] = (await client.call(listAudit, { order: 'oldest', limit: 1 })).items;
  return startOfStep(Math.min(oldest ? Date.parse(oldest.time) : Infinity, untilMs - HOUR_MS), untilMs);
}
