import {
  listSignInApps,
  removeSignInApp,
  SIGN_IN_CALLBACK_PATH,
  type SignInAppView,
} from '@sluice/contracts';
import { AppWindow, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { useList } from '../api/hooks.ts';
import { useMe } from '../people/session.ts';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';
import { DialogButton } from '../ui/dialog-button.tsx';
import { Listed } from '../ui/listed.tsx';
import { Section } from '../ui/page.tsx';
import { RemoveButton } from '../ui/remove-button.tsx';
import { Row } from '../ui/rows.tsx';
import { Empty } from '../ui/states.tsx';
import { RedirectUri } from './redirect-uri.tsx';
import { SignInAppDialog } from './sign-in-app-dialog.tsx';

export function SignInApps(): ReactNode {
  const { mcpUrl } = useMe().data!;
  const add = (
    <DialogButton label="Add an app" size="xs" variant="filled" leftSection={<Plus size={14} />}>
      {(dialog) => <SignInAppDialog {...dialog} />}
    </DialogButton>
  );
  const empty = (
    <Empty icon={AppWindow} title="No sign-in app">
      Most sources need none, since Sluice registers itself with them.
    </Empty>
  );
  return (
    <Section
      title="Sign-in apps"
      lead="Your own OAuth apps, through which people sign in to sources at Google, Slack, Microsoft and the like."
      aside={add}
    >
      <Listed list={useList(listSignInApps, {})} empty={empty}>
        {(app) => <AppRow key={app.issuer} {...app} />}
      </Listed>
      <RedirectUri uri={new URL(SIGN_IN_CALLBACK_PATH, mcpUrl).href} />
    </Section>
  );
}

function AppRow({ issuer, clientId, redirectUri, createdAt }: SignInAppView): ReactNode {
  return (
    <Row
      title={<Exact>{issuer}</Exact>}
      detail={
        <>
          Added <When time={createdAt} /> · client ID <Exact>{clientId}</Exact>
          {redirectUri === null && " · a desktop app, which redirects only to the browser's own machine"}
        </>
      }
      end={
        <RemoveButton
          size="xs"
          label="Remove"
          subject={`the app for ${issuer}`}
          title="Remove this app?"
          operation={removeSignInApp}
          input={{ service: issuer }}
        >
          The sign-ins that need its secret end at their next refresh.
        </RemoveButton>
      }
    />
  );
}
