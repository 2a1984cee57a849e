import { z } from 'zod';
import { AgentName, KeyId, Slug, Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema, SearchedPage } from '../core/paging.ts';
import { ProfileName } from '../sign-ins/profile.operations.ts';
import { MemberRole, Role, WorkspaceView } from './caller.ts';

export const PathPrefix = z
  .string()
  .max(1000)
  .regex(/[^/]/, 'Name at least one segment, or leave the prefix out')
  .refine(
    (path) => !/(^|\/)\.\.?(\/|$)|[\\\p{Cc}]/u.test(path),
    'Use plain segments between slashes, without . or ..',
  )
  .describe('Only paths under this prefix. It never covers an MCP source, which has no paths.');

const ToolList = z
  .array(z.string().min(1).max(1000))
  .min(1)
  .max(10_000)
  .describe("Only these tools, by the source's own names or as <slug>__<tool>.");

export const GrantView = z.strictObject({
  source: Slug.nullable().describe('Null means every source, present and future.'),
  role: Role,
  path: PathPrefix.optional(),
  tools: ToolList.optional(),
});
export type GrantView = z.output<typeof GrantView>;

export const LastUse = Time.nullable().describe(
  'Its latest request, to within a minute. Null if it has made none.',
);

export const AgentView = z.object({
  name: z.string(),
  owner: z.string(),
  grants: z.array(GrantView),
  activeKeys: z.int(),
  connectedClients: z.int(),
  createdAt: Time,
  lastUsedAt: LastUse,
});
export type AgentView = z.output<typeof AgentView>;

/** How much of a key is kept in the clear, so that a person can tell which one they hold. */
export const KEY_END_LENGTH = 4;

export const KeyView = z.object({
  id: z.string(),
  agent: z.string(),
  owner: z.string(),
  endsIn: z.string().describe("The key's last characters."),
  status: z.enum(['active', 'expired', 'revoked']),
  scope: z.array(GrantView).nullable().describe("Narrows the agent's grants for this key."),
  profile: z.string().nullable().describe("Null follows the workspace's default."),
  createdAt: Time,
  expiresAt: Time.nullable(),
  lastUsedAt: LastUse,
});
export type KeyView = z.output<typeof KeyView>;

const AgentRef = z.strictObject({ agent: AgentName });

export const CredentialPage = SearchedPage.extend({
  agent: AgentName.optional().describe("Only this agent's."),
});
export type CredentialPage = z.output<typeof CredentialPage>;

export const whoami = defineOperation({
  name: 'whoami',
  summary: 'Say whose credential this is, and for which workspace.',
  service: 'gateway',
  http: 'GET /me',
  access: 'agent',
  input: z.strictObject({}),
  output: z.object({
    workspace: z.string(),
    person: z.string(),
    agent: z.string().nullable(),
    role: MemberRole.nullable().describe("The person's role in that workspace. Null for an agent."),
    workspaces: z.array(WorkspaceView).describe('Empty for an agent.'),
    profile: z.string(),
    mcpUrl: z.string(),
  }),
  errors: [],
});

export const listWorkspaces = defineOperation({
  name: 'list_workspaces',
  summary: 'List the workspaces that you belong to.',
  service: 'auth',
  http: 'GET /workspaces',
  access: 'member',
  input: PageRequest,
  output: pageSchema(WorkspaceView),
  errors: [],
});

export const createWorkspace = defineOperation({
  name: 'create_workspace',
  summary: 'Make a workspace, with you as its admin. Only admins of the default workspace may.',
  service: 'registry',
  http: 'POST /workspaces',
  access: 'admin',
  input: z.strictObject({ slug: Slug }),
  output: z.object({ slug: z.string() }),
  errors: ['workspace_exists'],
  about: ({ slug }) => ({ target: slug }),
});

export const listAgents = defineOperation({
  name: 'list_agents',
  summary: 'List agents and their grants.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/agents',
  access: 'member',
  input: SearchedPage,
  output: pageSchema(AgentView),
  errors: [],
});

export const showAgent = defineOperation({
  name: 'show_agent',
  summary: "Show an agent, with its owner's grants, which bound its own.",
  service: 'auth',
  http: 'GET /workspaces/:workspace/agents/:agent',
  access: 'member',
  input: AgentRef,
  output: AgentView.extend({ ownerGrants: z.array(GrantView) }),
  errors: ['agent_not_found'],
});

export const setAgentGrants = defineOperation({
  name: 'set_agent_grants',
  summary: "Replace an agent's grants.",
  service: 'auth',
  http: 'PUT /workspaces/:workspace/agents/:agent/grants',
  access: 'member',
  input: AgentRef.extend({ grants: z.array(GrantView).max(1000) }),
  output: AgentView,
  errors: ['agent_not_found', 'source_not_found'],
  about: ({ agent }) => ({ target: agent }),
});

export const removeAgent = defineOperation({
  name: 'remove_agent',
  summary: 'Delete an agent, with its keys and connected clients.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/agents/:agent',
  access: 'member',
  input: AgentRef,
  output: z.object({ name: z.string() }),
  errors: ['agent_not_found'],
  about: ({ agent }) => ({ target: agent }),
});

export const createKey = defineOperation({
  name: 'create_key',
  summary: 'Make an API key, and its agent if that is new.',
  service: 'auth',
  http: 'POST /workspaces/:workspace/keys',
  access: 'member',
  input: AgentRef.extend({
    role: Role.optional().describe(
      "A new agent's role (default explorer). For a known agent, the key's ceiling.",
    ),
    sources: z.array(Slug).min(1).max(1000).optional().describe('Default: every source.'),
    path: PathPrefix.optional(),
    tools: ToolList.optional(),
    profile: ProfileName.optional().describe("Whose sign-ins it uses. Default: the workspace's default."),
    expiresInSeconds: z.int().min(1).max(3_153_600_000).optional().describe('Default: never.'),
  }),
  output: KeyView.extend({
    key: z.string().describe('Shown only here.'),
    agentCreated: z.boolean(),
    agentGrants: z.array(GrantView),
  }),
  errors: ['source_not_found', 'forbidden'],
  about: ({ agent }) => ({ target: agent }),
});

export const listKeys = defineOperation({
  name: 'list_keys',
  summary: 'List API keys, without their secret part.',
  service: 'auth',
  http: 'GET /workspaces/:workspace/keys',
  access: 'member',
  input: CredentialPage,
  output: pageSchema(KeyView),
  errors: [],
});

export const revokeKey = defineOperation({
  name: 'revoke_key',
  summary: 'Stop an API key for good.',
  service: 'auth',
  http: 'DELETE /workspaces/:workspace/keys/:id',
  access: 'member',
  input: z.strictObject({ id: KeyId }),
  output: KeyView,
  errors: ['key_not_found'],
  about: ({ id }) => ({ target: id }),
});
