import * as z from 'zod';
import { Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';

const SERVICE = 'Give google, slack, microsoft, or the https:// issuer address of a sign-in service';

const AppRef = z.strictObject({
  service: z
    .union(
      [z.enum(['google', 'slack', 'microsoft']), z.url({ protocol: /^https$/, error: SERVICE }).max(2000)],
      SERVICE,
    )
    .describe('A preset, or an issuer.'),
});
const Printable = z.string().regex(/^[\x21-\x7e]{1,2000}$/, 'Give one word of ASCII text');

export const SignInAppView = z.object({
  issuer: z.string(),
  clientId: z.string(),
  redirectUri: z
    .string()
    .nullable()
    .describe('What the app must allow. Null if it takes any loopback address.'),
  createdAt: Time,
});
export type SignInAppView = z.output<typeof SignInAppView>;

export const setSignInApp = defineOperation({
  name: 'set_sign_in_app',
  summary:
    'Store the OAuth client that you registered with a sign-in service. Nothing reads its secret back.',
  service: 'auth',
  http: 'PUT /workspaces/:workspace/sign-in-apps',
  access: 'admin',
  input: AppRef.extend({
    clientId: Printable,
    clientSecret: Printable.optional(),
    loopbackOnly: z.boolean().default(false).describe("As with Google's desktop apps."),
  }),
  output: SignInAppView,
  errors: [],
  about: ({ service }) => ({ target: service }),
});

export const listSignInApps = defineOperation({
  name: 'list_sign_in_apps',
  summary: 'List the sign-in apps.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/sign-in-apps',
  access: 'admin',
  input: PageRequest,
  output: pageSchema(SignInAppView),
  errors: [],
});

export const removeSignInApp = defineOperation({
  name: 'remove_sign_in_app',
  summary: 'Delete a sign-in app. The sign-ins that need its secret end at their next refresh.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/sign-in-apps',
  access: 'admin',
  input: AppRef,
  output: SignInAppView,
  errors: ['sign_in_not_found'],
  about: ({ service }) => ({ target: service }),
});
