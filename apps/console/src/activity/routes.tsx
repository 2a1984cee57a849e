import type { ReactNode } from 'react';
import { Route, Switch, useLocation } from 'wouter';
import { NoSuchPage } from '../ui/not-found.tsx';
import { Page } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { ExportButton } from './export-button.tsx';
import { FilterBar } from './filter-bar.tsx';
import { useFilters } from './filters.ts';
import { Log } from './log.tsx';
import { Overview } from './overview.tsx';
import { RetentionForm } from './retention-form.tsx';
import { Verification } from './verification.tsx';

const TABS = [
  { href: '/activity', label: 'Overview' },
  { href: '/activity/log', label: 'Audit log' },
  { href: '/activity/keeping', label: 'Integrity and retention' },
];

/** The pages at and under `/activity`. */
export default function ActivityRoutes(): ReactNode {
  const [path] = useLocation();
  const filters = useFilters();
  if (!TABS.some(({ href }) => href === path.replace(/\/$/, ''))) return <NoSuchPage />;
  return (
    <Page
      title="Activity"
      lead="Every call, refusal, approval, sign-in and change in this workspace."
      aside={
        <ExportButton filters={path.startsWith('/activity/keeping') ? { period: 'all' } : filters.chosen} />
      }
    >
      <Tabs label="Activity" tabs={TABS} keepsQuery />
      <Switch>
        <Route path="/activity/keeping">
          <Verification />
          <RetentionForm />
        </Route>
        <Route>
          <FilterBar {...filters} />
          {path.startsWith('/activity/log') ? <Log {...filters} /> : <Overview {...filters} />}
        </Route>
      </Switch>
    </Page>
  );
}
