import { Controller } from '@nestjs/common';
import { Handles } from '@sluice/bus';
import {
  type InputOf,
  listProfiles,
  type Page,
  pageOf,
  profileKeyOf,
  type ProfileView,
  setDefaultProfile,
} from '@sluice/contracts';
import { Database } from '@sluice/database';
import { AuthRevision } from '../storage/auth-revision.ts';
import { DefaultProfileRow } from './default-profile.row.ts';
import { profilesInUse } from './profiles-in-use.ts';

@Controller()
export class ProfilesController {
  constructor(
    private readonly database: Database,
    private readonly revision: AuthRevision,
  ) {}

  @Handles(listProfiles)
  async list({ caller, input }: InputOf<typeof listProfiles>): Promise<Page<ProfileView>> {
    const profiles = await this.database.read((manager) => profilesInUse(manager, caller));
    return pageOf(profiles, ({ name }) => profileKeyOf(name), input);
  }

  @Handles(setDefaultProfile)
  async setDefault({ caller, input }: InputOf<typeof setDefaultProfile>): Promise<{ profile: string }> {
    const row = { workspace: caller.workspace, profile: input.profile };
    await this.revision.change((manager) => manager.upsert(DefaultProfileRow, row, ['workspace']));
    return input;
  }
}
