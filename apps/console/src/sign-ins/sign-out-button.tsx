import { type SignInView, signOutOfSource } from '@sluice/contracts';
import type { ReactNode } from 'react';
import { useIsAdmin } from '../shell/workspace.ts';
import { RemoveButton } from '../ui/remove-button.tsx';

/** Only an admin gets one for the whole workspace's sign-in. */
export function SignOutButton({ source: slug, profile }: Pick<SignInView, 'source' | 'profile'>): ReactNode {
  if (!useIsAdmin() && profile === null) return null;
  return (
    <RemoveButton
      size="xs"
      label="Sign out"
      subject={`of ${slug} for ${profile ?? 'the whole workspace'}`}
      title={`Sign out of ${slug}?`}
      operation={signOutOfSource}
      input={profile === null ? { slug, account: 'workspace' } : { slug, profile }}
    >
      Agents can no longer act as this account, and Sluice asks the provider to revoke its tokens. The source
      stays.
    </RemoveButton>
  );
}
