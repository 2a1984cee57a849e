import * as z from 'zod';
import { MemberRole, WorkspaceView } from '../access/caller.ts';
import { PersonName, Time } from '../core/names.ts';
import { defineOperation, definePublicOperation } from '../core/operation.ts';

export const MIN_PASSWORD_LENGTH = 12;
/** Passwords wait their turn to be hashed. */
const HASHING_TIMEOUT_MS = 60_000;

const Password = z.string().min(1).max(1024);
export const NewPassword = z
  .string()
  .min(MIN_PASSWORD_LENGTH, `Use at least ${MIN_PASSWORD_LENGTH} characters`)
  .max(1024);

const LinkToken = z.string().min(1).max(200).describe('What follows # in the link.');

export const SessionKind = z
  .enum(['browser', 'command', 'stored'])
  .describe(
    'browser sets a cookie. command gives a token for a few minutes. stored gives a token to keep on disk, which does not count as a sign-in.',
  );
export type SessionKind = z.output<typeof SessionKind>;

const Opening = z.strictObject({ session: SessionKind.default('browser') });

export const Session = z.object({
  person: z.string(),
  workspaces: z.array(WorkspaceView),
  expiresAt: Time,
  token: z.string().optional().describe('The bearer token, unless this is a browser session.'),
  sessionKey: z
    .string()
    .optional()
    .describe('For a browser session: send it in the Sluice-Session-Key header, beside the cookie.'),
});
export type Session = z.output<typeof Session>;

export const LinkView = z.object({
  purpose: z.enum(['setup', 'invite', 'reset']),
  server: z.string().describe("Sluice's public address."),
  person: z.string().nullable().describe('Whose password the link sets. Null for an invitation.'),
  invitation: z.object({ workspace: z.string(), role: MemberRole, invitedBy: z.string() }).nullable(),
  expiresAt: Time,
});
export type LinkView = z.output<typeof LinkView>;

export const lookUpLink = definePublicOperation({
  name: 'look_up_link',
  summary: 'Say what a set-up, invitation or reset link is for, without using it up.',
  service: 'auth',
  // Not GET: addresses end up in proxies' logs.
  http: 'POST /links/look-up',
  input: z.strictObject({ token: LinkToken }),
  output: LinkView,
  errors: ['link_not_found'],
});

export const setUpOwner = definePublicOperation({
  name: 'set_up_owner',
  summary: "Set the owner's name and password with the link that `sluice start` printed, and sign in.",
  service: 'auth',
  http: 'POST /setup',
  opensSession: true,
  timeoutMs: HASHING_TIMEOUT_MS,
  input: Opening.extend({ token: LinkToken, name: PersonName, password: NewPassword }),
  output: Session,
  errors: ['link_not_found', 'name_taken', 'rate_limited'],
});

export const acceptInvitation = definePublicOperation({
  name: 'accept_invitation',
  summary: 'Join a workspace under a new name, or with the name and password that you have, and sign in.',
  service: 'auth',
  http: 'POST /invitations/accept',
  opensSession: true,
  timeoutMs: HASHING_TIMEOUT_MS,
  input: Opening.extend({ token: LinkToken, name: PersonName, password: NewPassword }),
  output: Session,
  errors: ['link_not_found', 'name_taken', 'member_exists', 'rate_limited'],
});

export const resetPassword = definePublicOperation({
  name: 'reset_password',
  summary: 'Set a new password with a reset link, end all your sessions and OAuth clients, and sign in.',
  service: 'auth',
  http: 'POST /password-resets/accept',
  opensSession: true,
  timeoutMs: HASHING_TIMEOUT_MS,
  input: Opening.extend({ token: LinkToken, password: NewPassword }),
  output: Session,
  errors: ['link_not_found', 'rate_limited'],
});

export const createSession = definePublicOperation({
  name: 'create_session',
  summary: 'Sign in with a name and password.',
  service: 'auth',
  http: 'POST /session',
  opensSession: true,
  timeoutMs: HASHING_TIMEOUT_MS,
  input: Opening.extend({ name: z.string().min(1).max(200), password: Password }),
  output: Session,
  errors: ['sign_in_failed', 'rate_limited'],
});

export const endSession = defineOperation({
  name: 'end_session',
  summary: 'Sign out: end the session that makes this call.',
  service: 'auth',
  http: 'DELETE /session',
  access: 'member',
  input: z.strictObject({}),
  output: z.object({ person: z.string() }),
  errors: [],
});

export const showPasswordState = defineOperation({
  name: 'show_password_state',
  summary: 'Say whether you have a password. Someone who came through single sign-on has none.',
  service: 'auth',
  http: 'GET /me/password',
  access: 'member',
  input: z.strictObject({}),
  output: z.object({ set: z.boolean() }),
  errors: [],
});

export const changePassword = defineOperation({
  name: 'change_password',
  summary: 'Change your own password, and end your other sessions.',
  service: 'auth',
  http: 'PUT /me/password',
  access: 'member',
  takesPassword: true,
  timeoutMs: HASHING_TIMEOUT_MS,
  input: z.strictObject({ currentPassword: Password, password: NewPassword }),
  output: z.object({ person: z.string(), sessionsEnded: z.int() }),
  errors: ['sign_in_failed', 'rate_limited'],
});
