import * as z from 'zod';
import { Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { aboutSource, SourceRef } from '../sources/source-inputs.ts';
import { ProfileName } from './profile.operations.ts';

/** For an operation that waits on a sign-in service. */
export const SIGN_IN_TIMEOUT_MS = 90_000;

export const AccountRef = SourceRef.extend({
  profile: ProfileName.optional().describe("Default: the workspace's default."),
  account: z
    .enum(['own', 'workspace'])
    .default('own')
    .describe('An admin may sign in one account for all in the workspace who have none of their own.'),
});
export type AccountRef = z.output<typeof AccountRef>;

export const SignInView = z.object({
  source: z.string(),
  profile: z.string().nullable().describe("Null for the whole workspace's."),
  issuer: z.string(),
  status: z.enum(['active', 'ended']),
  signedInAt: Time,
});
export type SignInView = z.output<typeof SignInView>;

const Parameter = z.string().max(8192);

/** The query with which a provider sends the browser back. */
export const AuthorizationResponse = z.object({
  state: Parameter,
  code: Parameter.optional(),
  iss: Parameter.optional(),
  error: Parameter.optional(),
  error_description: Parameter.optional(),
});
export type AuthorizationResponse = z.output<typeof AuthorizationResponse>;

function aboutAccount({ slug, profile, account }: AccountRef): { source: string; target?: string } {
  return { source: slug, target: account === 'workspace' ? '(whole workspace)' : profile };
}

export const signInToSource = defineOperation({
  name: 'sign_in',
  summary: 'Get the link at which your user signs in to a source that is needs_auth. Then call test_source.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/sources/:slug/sign-in',
  access: 'agent',
  listed: true,
  input: AccountRef.extend({
    personId: z.string().max(100).optional().describe('Refuses anyone but this person.'),
    inThisBrowser: z
      .boolean()
      .default(false)
      .describe("The link is then the provider's own. See browserKey."),
    loopbackPort: z
      .int()
      .min(1)
      .max(65_535)
      .optional()
      .describe('After loopback_needed: where you catch the redirect.'),
    register: z.boolean().default(false).describe('Register Sluice anew with the sign-in service.'),
  }),
  toolInput: SourceRef,
  output: z.object({
    link: z.string(),
    nextStep: z.string(),
    browserKey: z
      .string()
      .optional()
      .describe("With the provider's own link: what finishing the sign-in takes."),
  }),
  errors: [
    'source_not_found',
    'forbidden',
    'insecure_credential',
    'sign_in_app_needed',
    'loopback_needed',
    'rate_limited',
    'sign_in_service_failed',
  ],
  about: aboutAccount,
});

export const finishSignIn = defineOperation({
  name: 'finish_sign_in',
  summary: 'Hand in the redirect that you caught on a loopback port.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/sources/:slug/sign-in/finish',
  access: 'member',
  input: SourceRef.extend({ response: AuthorizationResponse, browserKey: Parameter }),
  output: SignInView,
  errors: ['sign_in_refused', 'sign_in_service_failed'],
  timeoutMs: SIGN_IN_TIMEOUT_MS,
  about: aboutSource,
});

export const showSignIn = defineOperation({
  name: 'show_sign_in',
  summary: 'Show your sign-in to a source, and how your latest attempt stands.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/sources/:slug/sign-in',
  access: 'member',
  input: AccountRef,
  output: z.object({
    signIn: SignInView.nullable(),
    attempt: z
      .object({ status: z.enum(['waiting', 'done', 'failed']), error: z.string().nullable() })
      .nullable(),
  }),
  errors: ['source_not_found'],
});

export const listSignIns = defineOperation({
  name: 'list_sign_ins',
  summary: "List your sign-ins to sources, and the whole workspace's.",
  service: 'auth',
  http: 'GET /workspaces/:workspace/sign-ins',
  access: 'member',
  input: PageRequest,
  output: pageSchema(SignInView),
  errors: [],
});

export const signOutOfSource = defineOperation({
  name: 'sign_out',
  summary: 'Delete a sign-in to a source, and revoke it at the provider. The source stays.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/sources/:slug/sign-in',
  access: 'member',
  input: AccountRef,
  output: SignInView.extend({ revoked: z.boolean().describe('Whether the provider confirmed it.') }),
  errors: ['source_not_found', 'sign_in_not_found', 'forbidden'],
  timeoutMs: SIGN_IN_TIMEOUT_MS,
  about: aboutAccount,
});
