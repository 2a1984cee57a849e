import type { ReactNode } from 'react';
import { Page } from '../ui/page.tsx';
import { SignInButton } from './sign-in-button.tsx';

interface Props {
  slug: string;
  personId: string;
  /** Unset for the whole workspace. */
  profile?: string;
}

export function SourceSignInPage({ slug, personId, profile }: Props): ReactNode {
  const lead =
    profile === undefined
      ? 'Everyone in this workspace who has no sign-in of their own will act as the account that you choose, and so will their agents.'
      : `Your agents with the profile ${profile} will act as the account that you choose. Nobody else's can use it.`;
  return (
    <Page
      title={profile === undefined ? `Sign the whole workspace in to ${slug}` : `Sign in to ${slug}`}
      lead={lead}
    >
      <SignInButton
        account={{ slug, personId, profile, account: profile === undefined ? 'workspace' : 'own' }}
      >
        Continue to {slug}
      </SignInButton>
    </Page>
  );
}
