import type { Caller } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { signInsOf } from '../sign-ins/accounts.ts';
import { defaultProfileOf } from './default-profile.row.ts';

/** The profile that a credential acts under, and the sign-ins that come with it. */
export async function profileAndSignIns(
  manager: EntityManager,
  workspace: string,
  personId: string,
  chosen: string | null | undefined,
): Promise<Pick<Caller, 'profile' | 'signIns'>> {
  const profile = chosen ?? (await defaultProfileOf(manager, workspace));
  return { profile, signIns: await signInsOf(manager, workspace, personId, profile) };
}
