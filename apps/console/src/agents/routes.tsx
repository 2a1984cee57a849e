import type { ReactNode } from 'react';
import { Route, Switch } from 'wouter';
import { NoSuchPage } from '../ui/not-found.tsx';
import { AgentPage } from './agent-page.tsx';
import { AgentsPage } from './agents-page.tsx';
import { NewKeyPage } from './new-key-page.tsx';

/** The pages at and under `/agents`. */
export default function AgentsRoutes(): ReactNode {
  return (
    <Switch>
      <Route path={/^\/agents(?:\/(?:keys|clients|set-up))?\/?$/} component={AgentsPage} />
      <Route path="/agents/new">{() => <NewKeyPage key="new" />}</Route>
      <Route path="/agents/named/:name">{({ name }) => <AgentPage key={name} name={name} />}</Route>
      <Route path="/agents/named/:name/new-key">
        {({ name }) => <NewKeyPage key={`for ${name}`} agent={name} />}
      </Route>
      <Route component={NoSuchPage} />
    </Switch>
  );
}
