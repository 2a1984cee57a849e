import { NativeSelect } from '@mantine/core';
import { listSources, showConsent, type WorkspaceView } from '@sluice/contracts';
import { type ReactNode, useState } from 'react';
import { Redirect } from 'wouter';
import { useAll, useSnapshot } from '../api/hooks.ts';
import { Doorway } from '../people/doorway.tsx';
import { signInPath, useMe } from '../people/session.ts';
import { WorkspaceContext } from '../shell/workspace.ts';
import { Page } from '../ui/page.tsx';
import { Loaded } from '../ui/states.tsx';
import { ConsentForm } from './consent-form.tsx';
import { Requester } from './requester.tsx';

/** Where an OAuth client sends a person. */
export function ConsentPage({ id }: { id: string }): ReactNode {
  const me = useMe();
  if (me.data === null) return <Redirect to={signInPath(`/consent/${id}`)} replace />;
  return (
    <Doorway>
      <Page title="Connect a client" lead={me.data && `You are signed in as ${me.data.person}.`}>
        <Loaded query={me}>
          {(known) => known && <InWorkspace id={id} workspaces={known.workspaces} />}
        </Loaded>
      </Page>
    </Doorway>
  );
}

function InWorkspace({ id, workspaces }: { id: string; workspaces: WorkspaceView[] }): ReactNode {
  const [slug, setSlug] = useState(workspaces[0]!.slug);
  return (
    <>
      {workspaces.length > 1 && (
        <NativeSelect
          size="md"
          label="Workspace"
          data={workspaces.map((workspace) => workspace.slug)}
          value={slug}
          onChange={({ target }) => setSlug(target.value)}
        />
      )}
      <WorkspaceContext key={slug} value={workspaces.find((each) => each.slug === slug) ?? workspaces[0]}>
        <Request id={id} />
      </WorkspaceContext>
    </>
  );
}

function Request({ id }: { id: string }): ReactNode {
  const consent = useSnapshot(showConsent, { id });
  const sources = useAll(listSources, {});
  return (
    <Loaded query={consent}>
      {(request) => (
        <>
          <Requester request={request} />
          <Loaded query={sources}>{(all) => <ConsentForm id={id} request={request} sources={all} />}</Loaded>
        </>
      )}
    </Loaded>
  );
}
