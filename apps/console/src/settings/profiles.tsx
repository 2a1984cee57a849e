import { Badge } from '@mantine/core';
import {
  listProfiles,
  listSignIns,
  ProfileName,
  type ProfileView,
  setDefaultProfile,
  type SignInView,
} from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useAction, useList } from '../api/hooks.ts';
import { refreshMe } from '../people/session.ts';
import { useIsAdmin } from '../shell/workspace.ts';
import { SignOutButton } from '../sign-ins/sign-out-button.tsx';
import { Exact } from '../text/exact.tsx';
import { When } from '../text/when.tsx';
import { counted, figure } from '../text/wording.ts';
import { DialogButton, type DialogProps } from '../ui/dialog-button.tsx';
import { Listed } from '../ui/listed.tsx';
import { Section } from '../ui/page.tsx';
import { NoRows } from '../ui/panel.tsx';
import { Row } from '../ui/rows.tsx';
import { NameDialog } from './name-dialog.tsx';

export function Profiles(): ReactNode {
  const change = useIsAdmin() && (
    <DialogButton label="Change the default" size="xs">
      {(dialog) => <DefaultDialog {...dialog} />}
    </DialogButton>
  );
  return (
    <>
      <Section
        title="Your profiles"
        lead="A profile, such as Work or Personal, picks which of your accounts at a source an agent uses. To start one, name it in a key or a sign-in."
        aside={change}
      >
        <Listed list={useList(listProfiles, {})} empty={null}>
          {(profile) => <ProfileRow key={profile.name} {...profile} />}
        </Listed>
      </Section>
      <Section title="Sign-ins to sources" lead="Yours, and those that serve the whole workspace.">
        <Listed
          list={useList(listSignIns, {})}
          empty={<NoRows>None. A source that needs a sign-in offers it on its page.</NoRows>}
        >
          {(signIn) => <SignInRow key={`${signIn.source} ${signIn.profile ?? ''}`} {...signIn} />}
        </Listed>
      </Section>
    </>
  );
}

function ProfileRow({ name, isDefault, signIns, credentials }: ProfileView): ReactNode {
  return (
    <Row
      title={name}
      detail={`${counted(signIns, 'sign-in')} · used by ${figure(credentials)} of your keys and clients`}
      end={isDefault && <Badge color="gray">Default</Badge>}
    />
  );
}

function SignInRow({ source, profile, issuer, status, signedInAt }: SignInView): ReactNode {
  return (
    <Row
      title={`${source} · ${profile ?? 'the whole workspace'}`}
      detail={
        <>
          {status === 'ended' ? 'The provider has ended it. Signed in' : 'Signed in'}{' '}
          <When time={signedInAt} /> at <Exact>{issuer}</Exact>
        </>
      }
      end={<SignOutButton source={source} profile={profile} />}
    />
  );
}

function DefaultDialog({ onClose }: DialogProps): ReactNode {
  const save = useAction(setDefaultProfile, refreshMe);
  return (
    <NameDialog
      title="The default profile"
      verb="Save"
      description="Everyone's keys and clients that name no profile switch to it at once, and so to its sign-ins."
      schema={ProfileName}
      action={save}
      onSubmit={(profile) => save.mutate({ profile }, { onSuccess: onClose })}
      onClose={onClose}
    />
  );
}
