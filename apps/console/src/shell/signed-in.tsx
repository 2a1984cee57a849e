import type { ReactNode } from 'react';
import { Redirect, Route, useLocation, useRoute } from 'wouter';
import { Doorway } from '../people/doorway.tsx';
import { signInPath, useMe } from '../people/session.ts';
import { NotFound } from '../ui/not-found.tsx';
import { Loaded } from '../ui/states.tsx';
import { Sections } from './sections.tsx';
import { Shell } from './shell.tsx';
import { WorkspaceContext } from './workspace.ts';

/** All that needs a person. Without one it leads to the sign-in, and from there back. */
export function SignedIn(): ReactNode {
  const [path] = useLocation();
  const [, params] = useRoute('/w/:workspace/*?');
  const me = useMe();
  if (me.data === null) return <Redirect to={signInPath(path)} replace />;
  if (!me.data) {
    return (
      <Doorway>
        <Loaded query={me}>{() => null}</Loaded>
      </Doorway>
    );
  }
  const { person, workspaces, workspace: first } = me.data;
  if (!params) return <Redirect to={`/w/${first}/sources`} replace />;
  const workspace = workspaces.find(({ slug }) => slug === params.workspace);
  if (!workspace) {
    return (
      <Doorway>
        <NotFound title="No such workspace">
          It does not exist, or you are not in it. You are signed in as {person}.
        </NotFound>
      </Doorway>
    );
  }
  return (
    <WorkspaceContext key={workspace.slug} value={workspace}>
      <Route path="/w/:workspace" nest>
        <Shell person={person} workspaces={workspaces}>
          <Sections />
        </Shell>
      </Route>
    </WorkspaceContext>
  );
}
