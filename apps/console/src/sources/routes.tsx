import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { useIsAdmin } from '../shell/workspace.ts';
import { ForAdmins } from '../ui/not-found.tsx';
import { AddPage } from './add/add-page.tsx';
import { ADD_PATH } from './kinds.ts';
import { ConnectedPage } from './list/connected-page.tsx';
import { SourcePage } from './source/source-page.tsx';

export default function SourcesRoutes(): ReactNode {
  const isAdmin = useIsAdmin();
  return (
    <Switch>
      <Route path="/sources" component={ConnectedPage} />
      <Route path={`${ADD_PATH}/:kind?`}>
        {({ kind }) => (isAdmin ? <AddPage key={kind} kind={kind} /> : <ForAdmins />)}
      </Route>
      <Route path="/sources/:slug/*?">{({ slug }) => <SourcePage key={slug} slug={slug} />}</Route>
    </Switch>
  );
}
