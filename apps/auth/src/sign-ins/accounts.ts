import { type AccountRef, type Caller, type MemberRole, profileKeyOf, SluiceError } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { SignInRow } from './sign-in.row.ts';

/** The `personId` and `profileKey` of the sign-in that serves a whole workspace. */
export const EVERYONE = '*';

export type Account = Pick<SignInRow, 'workspace' | 'personId' | 'profileKey'>;

/** Null stands for the whole workspace. */
export function profileOf(caller: Caller, { profile = caller.profile, account }: AccountRef): string | null {
  return account === 'workspace' ? null : profile;
}

export function accountOf(workspace: string, personId: string, profile: string | null): Account {
  return profile === null
    ? { workspace, personId: EVERYONE, profileKey: EVERYONE }
    : { workspace, personId, profileKey: profileKeyOf(profile) };
}

export function assertMayChange(role: MemberRole, profile: string | null): void {
  if (profile !== null || role === 'admin') return;
  throw new SluiceError('forbidden', 'Only an admin may sign the whole workspace in or out.');
}

/** By source: the person's sign-in under that profile, or else the whole workspace's. */
export async function signInsOf(
  manager: EntityManager,
  workspace: string,
  personId: string,
  profile: string,
): Promise<Record<string, string> | undefined> {
  const rows = await manager.find(SignInRow, {
    where: [accountOf(workspace, personId, null), accountOf(workspace, personId, profile)],
    select: { id: true, sourceId: true, personId: true },
  });
  if (rows.length === 0) return undefined;
  const ownLast = rows.sort((a, b) => Number(a.personId === personId) - Number(b.personId === personId));
  return Object.fromEntries(ownLast.map(({ sourceId, id }) => [sourceId, id]));
}
