import * as z from 'zod';
import { AgentName, KeyId, Slug } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema, SearchedPage } from '../core/paging.ts';
import { ProfileName } from '../sign-ins/profile.operations.ts';
import { AgentView, GrantView, KeyView, PathPrefix, ToolList } from './access-views.ts';
import { MemberRole, Role, WorkspaceView } from './caller.ts';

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
