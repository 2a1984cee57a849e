import * as z from 'zod';
import { AgentName } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';

/** Such as Work or Personal. Letter case does not tell two profiles apart. */
export const ProfileName = AgentName;

export const DEFAULT_PROFILE = 'default';

/** Makes a person's request act under another profile than the default. Its value is percent-encoded. */
export const PROFILE_HEADER = 'sluice-profile';

export function profileKeyOf(name: string): string {
  return name.normalize().toLowerCase();
}

export const ProfileView = z.object({
  name: z.string(),
  isDefault: z.boolean(),
  signIns: z.int().describe('Your sign-ins to sources under it.'),
  credentials: z.int().describe("Your agents' keys and connected clients that act under it."),
});
export type ProfileView = z.output<typeof ProfileView>;

export const listProfiles = defineOperation({
  name: 'list_profiles',
  summary: "List the workspace's default profile, and those that your sign-ins, keys and clients name.",
  service: 'auth',
  http: 'GET /workspaces/:workspace/profiles',
  access: 'member',
  input: PageRequest,
  output: pageSchema(ProfileView),
  errors: [],
});

export const setDefaultProfile = defineOperation({
  name: 'set_default_profile',
  summary: 'Choose the profile of every command and key that names none.',
  service: 'auth',
  http: 'PUT /workspaces/:workspace/default-profile',
  access: 'admin',
  input: z.strictObject({ profile: ProfileName }),
  output: z.object({ profile: z.string() }),
  errors: [],
  about: ({ profile }) => ({ target: profile }),
});
