import { lazy, type ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { SourceSignInPage } from '../sign-ins/source-sign-in-page.tsx';
import { ForAdmins, NoSuchPage } from '../ui/not-found.tsx';
import { PageBoundary } from './page-boundary.tsx';
import { useIsAdmin } from './workspace.ts';

const Sources = lazy(() => import('../sources/routes.tsx'));
const Approvals = lazy(() => import('../approvals/routes.tsx'));
const Review = lazy(() => import('../review/routes.tsx'));
const Agents = lazy(() => import('../agents/routes.tsx'));
const Activity = lazy(() => import('../activity/routes.tsx'));
const Libraries = lazy(() => import('../libraries/routes.tsx'));
const Settings = lazy(() => import('../settings/routes.tsx'));

/** A workspace's pages. Their paths, and the links in them, go on from `/w/:workspace`. */
export function Sections(): ReactNode {
  const isAdmin = useIsAdmin();
  const [path] = useLocation();
  return (
    <PageBoundary key={path.split('/')[1]}>
      <Switch>
        <Route path="/">
          <Redirect to="/sources" replace />
        </Route>
        <Route path="/sources/*?" component={Sources} />
        <Route path="/approvals/*?" component={Approvals} />
        <Route path="/review/*?">{isAdmin ? <Review /> : <ForAdmins title="An admin reviews this" />}</Route>
        <Route path="/agents/*?" component={Agents} />
        <Route path="/activity/*?">{isAdmin ? <Activity /> : <ForAdmins />}</Route>
        <Route path="/libraries/*?" component={Libraries} />
        <Route path="/settings/*?" component={Settings} />
        <Route path="/sign-in/:slug/:personId/:profile?">
          {({ slug, personId, profile }) => (
            <SourceSignInPage slug={slug} personId={personId} profile={profile} />
          )}
        </Route>
        <Route component={NoSuchPage} />
      </Switch>
    </PageBoundary>
  );
}
