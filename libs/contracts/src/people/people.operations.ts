import * as z from 'zod';
import { GrantView } from '../access/access-views.ts';
import { MemberRole } from '../access/caller.ts';
import { PersonName, Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema, SearchedPage } from '../core/paging.ts';

export const MemberView = z.object({
  name: z.string(),
  role: MemberRole,
  grants: z.array(GrantView),
  joinedAt: Time,
});
export type MemberView = z.output<typeof MemberView>;

export const InvitationView = z.object({
  id: z.string(),
  role: MemberRole,
  grants: z.array(GrantView),
  invitedBy: z.string(),
  expiresAt: Time,
});
export type InvitationView = z.output<typeof InvitationView>;

const PersonRef = z.strictObject({ person: PersonName });
const Link = z.string().describe('Works once, and is shown only here.');
const Grants = z.array(GrantView).max(1000).optional();

const Terms = z.strictObject({
  role: MemberRole.default('member'),
  grants: Grants.describe('Default: on every source, explorer for a member and operator for an admin.'),
});
export type Terms = z.output<typeof Terms>;

export const listMembers = defineOperation({
  name: 'list_members',
  summary: 'List the people in a workspace, with their roles and grants.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/members',
  access: 'admin',
  input: SearchedPage,
  output: pageSchema(MemberView),
  errors: [],
});

export const showMember = defineOperation({
  name: 'show_member',
  summary: "Show a person's role and grants.",
  service: 'auth',
  http: 'GET /workspaces/:workspace/members/:person',
  access: 'admin',
  input: PersonRef,
  output: MemberView,
  errors: ['person_not_found'],
});

export const addMember = defineOperation({
  name: 'add_member',
  summary: 'Add a person from another workspace that you administer.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/members',
  access: 'admin',
  needsSignIn: true,
  input: PersonRef.extend(Terms.shape),
  output: MemberView,
  errors: ['person_not_found', 'member_exists', 'source_not_found'],
  about: ({ person }) => ({ target: person }),
});

export const changeMember = defineOperation({
  name: 'change_member',
  summary: "Change a person's role or replace their grants.",
  service: 'auth',
  http: 'PUT /workspaces/:workspace/members/:person',
  access: 'admin',
  needsSignIn: true,
  input: PersonRef.extend({
    role: MemberRole.optional(),
    grants: Grants.describe("Default: unchanged or, with a change of role, the new role's default."),
  }),
  output: MemberView,
  errors: ['person_not_found', 'last_admin', 'source_not_found'],
  about: ({ person }) => ({ target: person }),
});

export const removeMember = defineOperation({
  name: 'remove_member',
  summary: 'Take a person out of a workspace, and delete their agents and keys in it.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/members/:person',
  access: 'admin',
  needsSignIn: true,
  input: PersonRef,
  output: z.object({ name: z.string(), agentsRemoved: z.int() }),
  errors: ['person_not_found', 'last_admin'],
  about: ({ person }) => ({ target: person }),
});

export const createPasswordReset = defineOperation({
  name: 'create_password_reset',
  summary: 'Make a link with which a person sets a new password.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/members/:person/password-reset',
  access: 'admin',
  needsSignIn: true,
  input: PersonRef,
  output: z.object({ person: z.string(), link: Link, expiresAt: Time }),
  errors: ['person_not_found'],
  about: ({ person }) => ({ target: person }),
});

export const createInvitation = defineOperation({
  name: 'create_invitation',
  summary: 'Make a link with which one person joins the workspace.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/invitations',
  access: 'admin',
  needsSignIn: true,
  input: Terms,
  output: InvitationView.extend({ link: Link }),
  errors: ['source_not_found'],
  about: ({ role }) => ({ target: role }),
});

export const listInvitations = defineOperation({
  name: 'list_invitations',
  summary: 'List the invitations that can still be accepted.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/invitations',
  access: 'admin',
  input: PageRequest,
  output: pageSchema(InvitationView),
  errors: [],
});

export const revokeInvitation = defineOperation({
  name: 'revoke_invitation',
  summary: 'Withdraw an invitation.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/invitations/:id',
  access: 'admin',
  input: z.strictObject({
    // Strict, so that a link pasted in place of its id never reaches the audit log.
    id: z.string().regex(/^link_[0-9a-f]{20}$/, 'Give the id that `sluice invitation list` shows'),
  }),
  output: z.object({ id: z.string() }),
  errors: ['link_not_found'],
  about: ({ id }) => ({ target: id }),
});
