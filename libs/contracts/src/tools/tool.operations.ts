import * as z from 'zod';
import { Slug } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { isJsonObject, type JsonObject } from '../json/exact-json.ts';

// Checked rather than rebuilt, so that the object passes through untouched.
export const AnyObject = z
  .unknown()
  .refine(isJsonObject, 'Expected a JSON object')
  .meta({ type: 'object' }) as z.ZodType<JsonObject, JsonObject>;

export const ToolClass = z.enum(['read', 'allowed', 'edit', 'action']);
export type ToolClass = z.output<typeof ToolClass>;

export const ToolView = z.object({
  name: z.string().describe('The name to call it by.'),
  source: z.string(),
  class: ToolClass,
  verdict: z.enum(['run', 'ask']),
  definition: AnyObject.describe('The tool as its source defines it.'),
});
export type ToolView = z.output<typeof ToolView>;

export const listTools = defineOperation({
  name: 'list_tools',
  summary: 'List the tools that you may call.',
  service: 'gateway',
  http: 'GET /workspaces/:workspace/tools',
  access: 'agent',
  input: PageRequest.extend({ source: Slug.optional().describe("Only this source's.") }),
  output: pageSchema(ToolView),
  errors: [],
});

export const SourceTool = z.object({
  name: z.string().describe('The name to call it by.'),
  ownName: z.string().describe("The source's name for it, which rules match."),
  summary: z.string().describe('The beginning of its description.'),
  class: ToolClass.nullable().describe('Null if each call is classed by its method and path.'),
  classRule: z.string().describe('The rule that gave it its class.'),
  blockedBy: z.string().nullable(),
  verdict: z.enum(['run', 'ask', 'hide']).describe('What becomes of your own call.'),
});
export type SourceTool = z.output<typeof SourceTool>;

export const listSourceTools = defineOperation({
  name: 'list_source_tools',
  summary:
    "List a source's tools, each with its class and the rule behind it. An admin also sees blocked ones.",
  service: 'gateway',
  http: 'GET /workspaces/:workspace/sources/:slug/tools',
  access: 'member',
  input: PageRequest.extend({
    slug: Slug,
    query: z.string().max(200).optional().describe('Only those with this text in their name or summary.'),
  }),
  output: pageSchema(SourceTool),
  errors: ['source_not_found'],
});

export const showSourceTool = defineOperation({
  name: 'show_source_tool',
  summary: "Show one of a source's tools with its whole definition.",
  service: 'gateway',
  http: 'GET /workspaces/:workspace/sources/:slug/tools/:name',
  access: 'member',
  input: z.strictObject({ slug: Slug, name: z.string().min(1).max(1000) }),
  output: SourceTool.extend({ definition: AnyObject }),
  errors: ['source_not_found', 'tool_not_found'],
});

export const callTool = defineOperation({
  name: 'call_tool',
  summary: 'Call a tool by name, with exactly the checks and the result of a direct call.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/tools/:name/call',
  access: 'agent',
  listed: true,
  input: z.strictObject({
    name: z.string().min(1).max(1000).describe('Such as github__get_issue.'),
    arguments: AnyObject.nullish(),
  }),
  output: AnyObject.describe("The source's MCP tool result, unchanged. Check its isError."),
  errors: [
    'tool_not_found',
    'approval_required',
    'approval_denied',
    'too_many_approvals',
    'rate_limited',
    'needs_auth',
    'source_unavailable',
    'source_error',
    'result_too_large',
    'outcome_unknown',
    'timeout',
  ],
});
