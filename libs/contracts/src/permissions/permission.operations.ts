import * as z from 'zod';
import { Role } from '../access/caller.ts';
import { AgentName, KeyId, Slug } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { ToolClass } from '../tools/tool.operations.ts';
import { Rules } from './rules.ts';

/** What is hidden is also refused. */
export const Verdict = z.enum(['run', 'ask', 'hide']);
export type Verdict = z.output<typeof Verdict>;

/** What a source's rules make of its tools. Tools go by the source's own names. */
export const RulesReport = z.object({
  tools: z.array(
    z.object({
      name: z.string(),
      class: ToolClass,
      allowedBy: z.string().nullable(),
      blockedBy: z.string().nullable(),
    }),
  ),
  suggestedReads: z.array(z.string()).describe('Tools that look like reads and still ask.'),
  nearMisses: z
    .array(z.object({ tool: z.string(), pattern: z.string(), reason: z.string() }))
    .describe('Tools whose name holds a one-word pattern that does not allow them.'),
  unmatchedPatterns: z.array(z.string()),
  unusedKeys: z.array(z.string()),
});
export type RulesReport = z.output<typeof RulesReport>;

export const PermissionsView = RulesReport.extend({
  slug: z.string(),
  version: z.string().describe('Changes with the rules.'),
  rules: Rules,
});
export type PermissionsView = z.output<typeof PermissionsView>;

export const Explanation = z.object({
  agent: z.string(),
  tool: z.string(),
  source: z.string(),
  class: ToolClass,
  verdict: Verdict,
  role: Role.nullable().describe('The role that the agent has for this tool, if it came to that.'),
  rule: z.string().describe('The rule that decided.'),
  classRule: z.string().describe('The rule that gave the tool its class.'),
});
export type Explanation = z.output<typeof Explanation>;

export const showPermissions = defineOperation({
  name: 'show_permissions',
  summary: "Show a source's rules, what they make of its tools, and its suggested reads.",
  service: 'registry',
  http: 'GET /workspaces/:workspace/sources/:slug/permissions',
  access: 'admin',
  input: z.strictObject({ slug: Slug }),
  output: PermissionsView,
  errors: ['source_not_found'],
});

export const setPermissions = defineOperation({
  name: 'set_permissions',
  summary: "Replace a source's rules.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/sources/:slug/permissions',
  access: 'admin',
  input: z.strictObject({
    slug: Slug,
    rules: Rules.describe('The content of a permissions.json.'),
    ifVersion: z.string().max(100).optional().describe('Refuse unless the rules still have this version.'),
  }),
  output: PermissionsView,
  errors: ['source_not_found', 'rules_changed'],
  about: ({ slug }) => ({ source: slug }),
});

export const allowReads = defineOperation({
  name: 'allow_reads',
  summary: "Accept a source's suggested reads, so that they run without asking.",
  service: 'registry',
  http: 'POST /workspaces/:workspace/sources/:slug/permissions/allow-reads',
  access: 'admin',
  input: z.strictObject({
    slug: Slug,
    tools: z.array(z.string()).optional().describe('Accept only these suggestions. Default: all.'),
  }),
  output: PermissionsView.extend({ allowedReads: z.array(z.string()).describe('The tools just allowed.') }),
  errors: ['source_not_found'],
  page: ({ slug }, workspace) => `/w/${workspace}/review/${slug}`,
  about: ({ slug }) => ({ source: slug }),
});

export const explain = defineOperation({
  name: 'explain',
  summary: "Say whether an agent's call of a tool runs, asks or is refused, and which rule decides.",
  service: 'gateway',
  http: 'GET /workspaces/:workspace/agents/:agent/explain',
  access: 'member',
  input: z.strictObject({
    agent: AgentName,
    tool: z.string().min(1).max(1000).describe('Such as github__get_issue.'),
    method: z.string().max(20).optional().describe('For an API. Default: GET, or that of a typed tool.'),
    path: z.string().max(8192).optional().describe('For an API: decide on a call of this path.'),
    key: KeyId.optional().describe("Also apply this key's scope."),
  }),
  output: Explanation,
  errors: ['agent_not_found', 'key_not_found', 'tool_not_found'],
});
