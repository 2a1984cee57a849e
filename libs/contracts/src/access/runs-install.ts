import { SluiceError } from '../core/errors.ts';
import { DEFAULT_WORKSPACE } from '../core/names.ts';
import type { Caller } from './caller.ts';

/** What concerns every workspace is up to the admins of the first. */
export function assertRunsInstall({ workspaces = [] }: Caller, act: string): void {
  if (workspaces.some(({ slug, role }) => slug === DEFAULT_WORKSPACE && role === 'admin')) return;
  throw new SluiceError('forbidden', `Only an admin of "${DEFAULT_WORKSPACE}" ${act}.`);
}
