import { DEFAULT_WORKSPACE } from '@sluice/contracts';
import { useMe } from '../people/session.ts';

/** Only an admin of the default workspace makes workspaces and manages single sign-on. */
export function useRunsInstall(): boolean {
  const workspaces = useMe().data?.workspaces ?? [];
  return workspaces.some(({ slug, role }) => slug === DEFAULT_WORKSPACE && role === 'admin');
}
