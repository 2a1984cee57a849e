import * as z from 'zod';
import { GrantView, LastUse } from '../access/access-views.ts';
import { createKey, CredentialPage } from '../access/access.operations.ts';
import { Role } from '../access/caller.ts';
import { Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { pageSchema } from '../core/paging.ts';

/** A client's metadata document may have to be fetched again. */
const CONSENT_TIMEOUT_MS = 20_000;

const ConsentRef = z.strictObject({ id: z.string().regex(/^[\w-]{1,100}$/) });
const ConsentAnswer = ConsentRef.extend({ csrfToken: z.string().max(100).describe('From show_consent.') });
const WayBack = z.object({ redirectTo: z.string().describe('Where the browser goes next.') });

export const ConsentView = z.object({
  client: z.string().describe('What the client calls itself. Nobody has checked it.'),
  publisher: z.string().nullable().describe("The host that serves the client's metadata document."),
  redirectHost: z.string().describe('Who gets the access.'),
  redirectKind: z.enum(['site', 'loopback', 'app']),
  source: z.string().nullable().describe('The only source, if the client connects to /mcp/<slug>.'),
  agents: z.array(z.object({ name: z.string(), grants: z.array(GrantView) })).describe('Your own.'),
  defaultProfile: z.string(),
  csrfToken: z.string().describe('Good for this request and this session.'),
});
export type ConsentView = z.output<typeof ConsentView>;

export const ClientView = z.object({
  id: z.string(),
  client: z.string(),
  redirectHost: z.string(),
  resource: z.string().describe('The address at which its tokens work.'),
  agent: z.string(),
  owner: z.string(),
  scope: z.array(GrantView).describe("Narrows the agent's grants for this client."),
  profile: z.string().nullable(),
  createdAt: Time,
  expiresAt: Time.describe('Each refresh moves it on.'),
  lastUsedAt: LastUse,
});
export type ClientView = z.output<typeof ClientView>;

export const showConsent = defineOperation({
  name: 'show_consent',
  summary: 'Say which client asks to connect, and where its access would go.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/consents/:id',
  access: 'member',
  needsSignIn: true,
  timeoutMs: CONSENT_TIMEOUT_MS,
  input: ConsentRef,
  output: ConsentView,
  errors: ['consent_not_found'],
});

export const giveConsent = defineOperation({
  name: 'give_consent',
  summary: 'Let a client act as one of your agents, which is made if it is new.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/consents/:id/allow',
  access: 'member',
  needsSignIn: true,
  timeoutMs: CONSENT_TIMEOUT_MS,
  input: ConsentAnswer.extend({
    ...createKey.input.pick({ agent: true, sources: true, path: true, profile: true }).shape,
    role: Role,
  }),
  output: WayBack,
  errors: ['consent_not_found', 'source_not_found'],
  about: ({ agent }) => ({ target: agent }),
});

export const refuseConsent = defineOperation({
  name: 'refuse_consent',
  summary: 'Turn a client away.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/consents/:id/deny',
  access: 'member',
  needsSignIn: true,
  timeoutMs: CONSENT_TIMEOUT_MS,
  input: ConsentAnswer,
  output: WayBack,
  errors: ['consent_not_found'],
});

export const listClients = defineOperation({
  name: 'list_clients',
  summary: "List your clients that are connected through OAuth. An admin sees everyone's.",
  service: 'auth',
  http: 'GET /workspaces/:workspace/clients',
  access: 'member',
  input: CredentialPage,
  output: pageSchema(ClientView),
  errors: [],
});

export const disconnectClient = defineOperation({
  name: 'disconnect_client',
  summary: "End a client's tokens. Its agent stays.",
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/clients/:id',
  access: 'member',
  input: z.strictObject({
    id: z
      .string()
      .regex(/^oauth_[0-9a-f]{20}$/, 'Give the id that `sluice client list` shows, such as oauth_…'),
  }),
  output: ClientView,
  errors: ['client_not_found'],
  about: ({ id }) => ({ target: id }),
});
