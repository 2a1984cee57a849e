import type { ReactNode } from 'react';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { SourceSignInPage } from '../sign-ins/source-sign-in-page.tsx';
import { ForAdmins, NoSuchPage } from '../ui/not-found.tsx';
import { lazily } from './lazily.tsx';
import { PageBoundary } from './page-boundary.tsx';
import { useIsAdmin } from './workspace.ts';

const Sources = lazily('sources', () => import('../sources/routes.tsx'));
const Approvals = lazily('approvals', () => import('../approvals/routes.tsx'));
const Review = lazily('review', () => import('../review/routes.tsx'));
const Agents = lazily('agents', () => import('../agents/routes.tsx'));
const Activity = lazily('activity', () => import('../activity/routes.tsx'));
const Libraries = lazily('libraries', () => import('../libraries/routes.tsx'));
const Settings = lazily('settings', () => import('../settings/routes.tsx'));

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
        <Route path="/sources/*?">
          <Sources />
        </Route>
        <Route path="/approvals/*?">
          <Approvals />
        </Route>
        <Route path="/review/*?">{isAdmin ? <Review /> : <ForAdmins title="An admin reviews this" />}</Route>
        <Route path="/agents/*?">
          <Agents />
        </Route>
        <Route path="/activity/*?">{isAdmin ? <Activity /> : <ForAdmins />}</Route>
        <Route path="/libraries/*?">
          <Libraries />
        </Route>
        <Route path="/settings/*?">
          <Settings />
        </Route>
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
