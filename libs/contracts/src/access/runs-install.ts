import { SluiceError } from '../core/errors.ts';
import { DEFAULT_WORKSPACE } from '../core/names.ts';
import type { Caller, WorkspaceView } from './caller.ts';

/** What concerns every workspace is up to the admins of the first. */
export function runsInstall(workspaces: readonly WorkspaceView[] = []): boolean {
  return workspaces.some(({ slug, role }) => slug === DEFAULT_WORKSPACE && role === 'admin');
}

export function assertRunsInstall({ workspaces }: Caller, act: string): void {
  if (runsInstall(workspaces)) return;
  throw new SluiceError('forbidden', `Only an admin of "${DEFAULT_WORKSPACE}" ${act}.`);
}
