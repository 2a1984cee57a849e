import * as z from 'zod';
import { defineOperation, definePublicOperation } from '../core/operation.ts';
import { Session } from './sign-in.operations.ts';

/** Several requests to the provider, one after another. */
const PROVIDER_TIMEOUT_MS = 45_000;

const Domain = z
  .string()
  .toLowerCase()
  .max(253)
  .regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/, 'Give what follows the @, such as example.com');

const SsoSettings = z.strictObject({
  issuer: z.url({ protocol: /^https$/, error: "Give the provider's https:// issuer address" }).max(2000),
  clientId: z.string().min(1).max(1000),
  domains: z.array(Domain).min(1).max(100).describe('Whose verified e-mail addresses may sign in.'),
});

export const SsoView = z.object({
  redirectUri: z.string().describe('To register at the provider.'),
  provider: z
    .object({
      issuer: z.string(),
      clientId: z.string(),
      domains: z.array(z.string()),
      workspace: z.string().describe('Where a new person becomes a member.'),
    })
    .nullable(),
});
export type SsoView = z.output<typeof SsoView>;

export const setSso = defineOperation({
  name: 'set_sso',
  summary:
    'Let people sign in through an OpenID Connect provider, and join this workspace. Only admins of the default workspace may.',
  service: 'auth',
  http: 'PUT /workspaces/:workspace/sso',
  access: 'admin',
  needsSignIn: true,
  takesPassword: true,
  timeoutMs: PROVIDER_TIMEOUT_MS,
  input: SsoSettings.extend({ clientSecret: z.string().min(1).max(4096).describe('Never shown again.') }),
  output: SsoView,
  errors: ['sso_unavailable'],
  about: ({ issuer }) => ({ target: new URL(issuer).host }),
});

export const showSso = defineOperation({
  name: 'show_sso',
  summary: 'Show how single sign-on is set up.',
  service: 'auth',
  http: 'GET /sso',
  access: 'admin',
  input: z.strictObject({}),
  output: SsoView,
  errors: [],
});

export const clearSso = defineOperation({
  name: 'clear_sso',
  summary: 'Stop single sign-on, and sign out those who have no other way in. Their agents stay.',
  service: 'auth',
  http: 'DELETE /sso',
  access: 'admin',
  needsSignIn: true,
  input: z.strictObject({}),
  output: SsoView,
  errors: [],
});

export const showSignInOptions = definePublicOperation({
  name: 'show_sign_in_options',
  summary: 'Say whether single sign-on is offered.',
  service: 'auth',
  http: 'GET /sign-in-options',
  input: z.strictObject({}),
  output: z.object({ sso: z.boolean() }),
  errors: [],
});

export const startSso = definePublicOperation({
  name: 'start_sso',
  summary: "Give the provider's sign-in address, and the secret that finishes this one sign-in.",
  service: 'auth',
  http: 'POST /sso/start',
  timeoutMs: PROVIDER_TIMEOUT_MS,
  input: z.strictObject({}),
  output: z.object({ url: z.string(), verifier: z.string() }),
  errors: ['sso_not_set', 'sso_unavailable', 'rate_limited'],
});

export const finishSso = definePublicOperation({
  name: 'finish_sso',
  summary: "Sign a browser in with the provider's answer.",
  service: 'auth',
  http: 'POST /sso/finish',
  opensSession: true,
  timeoutMs: PROVIDER_TIMEOUT_MS,
  input: z.strictObject({
    query: z.string().max(16_384).describe('Of the address that the provider sent the browser back to.'),
    verifier: z.string().min(1).max(200),
  }),
  output: Session,
  errors: ['sso_not_set', 'sso_refused', 'sso_unavailable', 'rate_limited'],
});
