import { type Caller, profileKeyOf, type ProfileView } from '@sluice/contracts';
import type { EntityManager } from 'typeorm';
import { statusOf } from '../credentials/credential.row.ts';
import { heldCredentials } from '../credentials/held-credentials.ts';
import { SignInRow } from '../sign-ins/sign-in.row.ts';
import { defaultProfileOf } from './default-profile.row.ts';

/** A profile is only a name, so it exists while it is the default or something of the person's names it. */
export async function profilesInUse(manager: EntityManager, caller: Caller): Promise<ProfileView[]> {
  const { workspace, person } = caller;
  const profiles = new Map<string, ProfileView>();
  const named = (name: string): ProfileView => {
    const profile = profiles.get(profileKeyOf(name)) ?? {
      name,
      isDefault: false,
      signIns: 0,
      credentials: 0,
    };
    profiles.set(profileKeyOf(name), profile);
    return profile;
  };
  const byDefault = await defaultProfileOf(manager, workspace);
  named(byDefault).isDefault = true;
  for (const { profile } of await manager.findBy(SignInRow, { workspace, personId: person.id })) {
    named(profile!).signIns++;
  }
  for (const kind of ['key', 'oauth'] as const) {
    for (const { row } of await heldCredentials(manager, caller, kind)) {
      if (row.personId === person.id && statusOf(row) === 'active')
        named(row.profile ?? byDefault).credentials++;
    }
  }
  return [...profiles.values()];
}
