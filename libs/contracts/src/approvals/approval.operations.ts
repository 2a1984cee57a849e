import * as z from 'zod';
import { Time } from '../core/names.ts';
import { type AuditSubject, defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { AnyObject, callTool } from '../tools/tool.operations.ts';

/** Under the 60 s after which many MCP clients give up on a call. */
const DEFAULT_WAIT_SECONDS = 45;

export const ApprovalStatus = z
  .enum(['pending', 'approved', 'used', 'denied', 'withdrawn', 'expired', 'voided'])
  .describe(
    'Only a pending or approved call can still run. Voided: it was open in a backup that was restored.',
  );
export type ApprovalStatus = z.output<typeof ApprovalStatus>;

export const ApprovalSpan = z.enum(['once', 'hour', 'always']);
export type ApprovalSpan = z.output<typeof ApprovalSpan>;

const ApprovalSubject = z.object({
  id: z.string(),
  agent: z.string(),
  owner: z.string(),
  source: z.string(),
  tool: z.string().describe('The name to call it by, such as github__create_issue.'),
  covers: z
    .string()
    .describe(
      "What a standing approval allows: the source's own name for the tool, or an API's method and path.",
    ),
  profile: z
    .string()
    .nullable()
    .describe('The only profile it holds for. Null for "default", and if the source takes no sign-in.'),
});
export type ApprovalSubject = z.output<typeof ApprovalSubject>;

/** What a standing approval allows, for a person: a tool, or an API's method and path whichever tool calls it. */
export function coveredBy({
  tool,
  source,
  covers,
  profile,
}: Pick<ApprovalSubject, 'tool' | 'source' | 'covers' | 'profile'>): string {
  const calls = /^[A-Z]+ \//.test(covers) ? `${covers} of ${source}` : tool;
  return profile ? `${calls} under profile ${profile}` : calls;
}

export const ApprovalView = ApprovalSubject.extend({
  arguments: AnyObject.nullable().describe(
    'Exactly as sent. Null once the call can no longer run, or past maxArgumentsBytes.',
  ),
  status: ApprovalStatus,
  createdAt: Time,
  expiresAt: Time,
  decidedBy: z.string().nullable(),
  decidedAt: Time.nullable(),
  for: ApprovalSpan.nullable(),
  reason: z.string().nullable().describe('Why it was denied.'),
});
export type ApprovalView = z.output<typeof ApprovalView>;

export const StandingApprovalView = ApprovalSubject.extend({
  decidedBy: z.string(),
  decidedAt: Time,
  expiresAt: Time.nullable().describe('Null means until it is withdrawn.'),
});
export type StandingApprovalView = z.output<typeof StandingApprovalView>;

const ApprovalRef = z.strictObject({
  id: z.string().regex(/^approval_[0-9a-f]{20}$/, "Give an approval's id, such as approval_…"),
});

export function approvalPage({ id }: { id: string }, workspace: string): string {
  return `/w/${workspace}/approvals/${id}`;
}

const maxArgumentsBytes = z.coerce
  .number<number>()
  .int()
  .min(0)
  .optional()
  .describe('Leave out larger arguments, for a client that asks often.');

function aboutApproval({ id, agent, source }: ApprovalSubject): AuditSubject {
  return { source, target: `${id} for ${agent}` };
}

export const listApprovals = defineOperation({
  name: 'list_approvals',
  summary: 'List the calls that wait for a decision, oldest first. A member sees those of their own agents.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/approvals',
  access: 'member',
  input: PageRequest.extend({ maxArgumentsBytes }),
  output: pageSchema(ApprovalView),
  errors: [],
});

export const showApproval = defineOperation({
  name: 'show_approval',
  summary: 'Show one held call and what became of it.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/approvals/:id',
  access: 'member',
  input: ApprovalRef.extend({ maxArgumentsBytes }),
  output: ApprovalView,
  errors: ['approval_not_found'],
  about: ({ id }) => ({ target: id }),
});

export const approveCall = defineOperation({
  name: 'approve_call',
  summary: 'Allow a held call once, or its tool for an hour or always, for that agent.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/approvals/:id/approve',
  access: 'member',
  needsSignIn: true,
  page: approvalPage,
  input: ApprovalRef.extend({ for: ApprovalSpan.default('once') }),
  output: ApprovalView,
  errors: ['approval_not_found', 'approval_closed'],
  about: ({ id }) => ({ target: id }),
  aboutOutput: aboutApproval,
});

export const denyCall = defineOperation({
  name: 'deny_call',
  summary: 'Refuse a held call.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/approvals/:id/deny',
  access: 'member',
  needsSignIn: true,
  page: approvalPage,
  input: ApprovalRef.extend({
    reason: z.string().trim().max(1000).optional().describe('The agent reads it.'),
  }),
  output: ApprovalView,
  errors: ['approval_not_found', 'approval_closed'],
  about: ({ id }) => ({ target: id }),
  aboutOutput: aboutApproval,
});

export const listStandingApprovals = defineOperation({
  name: 'list_standing_approvals',
  summary: 'List the tools that agents were allowed for an hour or always.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/standing-approvals',
  access: 'member',
  input: PageRequest,
  output: pageSchema(StandingApprovalView),
  errors: [],
});

export const withdrawApproval = defineOperation({
  name: 'withdraw_approval',
  summary: 'End a standing approval, or take back one that has not been used.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/approvals/:id/withdraw',
  access: 'member',
  input: ApprovalRef,
  output: ApprovalSubject,
  errors: ['approval_not_found', 'approval_closed'],
  about: ({ id }) => ({ target: id }),
  aboutOutput: aboutApproval,
});

export const waitForApproval = defineOperation({
  name: 'wait_for_approval',
  summary: "Wait for a person's decision on a held call. Once it is allowed, run it and return its result.",
  service: 'gateway',
  http: 'POST /workspaces/:workspace/approvals/:id/wait',
  access: 'agent',
  listed: true,
  input: ApprovalRef.extend({
    timeoutSeconds: z.int().min(0).max(600).default(DEFAULT_WAIT_SECONDS).describe('How long to wait.'),
  }),
  output: callTool.output,
  errors: [
    'approval_not_found',
    'approval_pending',
    'approval_closed',
    ...callTool.errors.filter((code) => code !== 'approval_required' && code !== 'too_many_approvals'),
  ],
});
