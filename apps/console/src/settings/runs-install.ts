import { runsInstall } from '@sluice/contracts';
import { useMe } from '../people/session.ts';

/** Only an admin of the default workspace makes workspaces and manages single sign-on. */
export function useRunsInstall(): boolean {
  return runsInstall(useMe().data?.workspaces);
}
