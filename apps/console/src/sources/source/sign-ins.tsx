import { Badge, Checkbox, Paper, Stack, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { listSignIns, type SignInView } from '@sluice/contracts';
import { UserRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useAll } from '../../api/hooks.ts';
import { useIsAdmin } from '../../shell/workspace.ts';
import { SignInButton } from '../../sign-ins/sign-in-button.tsx';
import { SignOutButton } from '../../sign-ins/sign-out-button.tsx';
import { Exact } from '../../text/exact.tsx';
import { When } from '../../text/when.tsx';
import { Section } from '../../ui/page.tsx';
import { Row, Rows } from '../../ui/rows.tsx';
import { Empty, Loaded } from '../../ui/states.tsx';

export function SignIns({ slug }: { slug: string }): ReactNode {
  return (
    <Section
      title="Sign-ins"
      lead="Each of your agents acts as the account that you signed in with under its profile."
    >
      <Loaded query={useAll(listSignIns, {})}>
        {(all) => {
          const signIns = all.filter(({ source }) => source === slug);
          return signIns.length > 0 ? (
            <Rows>
              {signIns.map((signIn) => (
                <SignInRow key={signIn.profile ?? ''} {...signIn} />
              ))}
            </Rows>
          ) : (
            <Empty icon={UserRound} title="You have not signed in">
              If this source has accounts, sign in to yours. Nobody else's agents can use it.
            </Empty>
          );
        }}
      </Loaded>
      <NewSignIn slug={slug} />
    </Section>
  );
}

function SignInRow({ source, profile, issuer, status, signedInAt }: SignInView): ReactNode {
  return (
    <Row
      title={profile ?? 'The whole workspace'}
      detail={
        <>
          Signed in <When time={signedInAt} /> at <Exact>{issuer}</Exact>
        </>
      }
      end={
        <>
          {status === 'ended' && <Badge color="yellow">Ended: sign in again</Badge>}
          <SignOutButton source={source} profile={profile} />
        </>
      }
    />
  );
}

function NewSignIn({ slug }: { slug: string }): ReactNode {
  const [profile, setProfile] = useState('');
  const [isForAll, { toggle }] = useDisclosure();
  return (
    <Paper p="md">
      <Stack gap="sm">
        <TextInput
          label="Profile"
          description="Such as Work or Personal."
          placeholder="The workspace's default"
          maw="24rem"
          disabled={isForAll}
          value={profile}
          onChange={({ currentTarget }) => setProfile(currentTarget.value)}
        />
        {useIsAdmin() && (
          <Checkbox
            label="For the whole workspace"
            description="Everyone with no sign-in of their own then acts as this account, and so do their agents."
            checked={isForAll}
            onChange={toggle}
          />
        )}
        <SignInButton
          account={isForAll ? { slug, account: 'workspace' } : { slug, profile: profile.trim() || undefined }}
        >
          Sign in
        </SignInButton>
      </Stack>
    </Paper>
  );
}
