import * as z from 'zod';
import { Time } from '../core/names.ts';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';

/** `started` is what remains of a write that is still running, or whose end Sluice never saw. */
export const Outcome = z.enum(['ok', 'error', 'refused', 'held', 'cancelled', 'outcome_unknown', 'started']);
export type Outcome = z.output<typeof Outcome>;

export const AuditRecord = z.object({
  seq: z.int(),
  time: Time,
  kind: z.enum(['call', 'prompt', 'resource', 'operation']),
  agent: z.string().nullable().describe('Null when a person acted.'),
  person: z.string().describe("The person who acted, or the agent's owner."),
  credentialId: z.string(),
  source: z.string().nullable(),
  tool: z
    .string()
    .describe("The source's own name for the tool or prompt, or the name of a Sluice operation."),
  endpoint: z.string().nullable().describe('The method and path of a call of an API, without the query.'),
  target: z.string().nullable().describe('The agent, key or workspace that an operation was about.'),
  outcome: Outcome,
  code: z.string().nullable().describe('The error code, when Sluice refused or failed.'),
  durationMs: z.int().nullable(),
  argumentsHash: z.string().describe('A keyed hash: equal arguments give equal hashes.'),
});
export type AuditRecord = z.output<typeof AuditRecord>;

export const AuditFilters = z.strictObject({
  agent: z.string().max(256).optional(),
  source: z.string().max(256).optional(),
  tool: z.string().max(256).optional(),
  outcome: Outcome.optional(),
  since: Time.optional().describe('From this time on.'),
  until: Time.optional().describe('Before this time.'),
});
export type AuditFilters = z.output<typeof AuditFilters>;

export const listAudit = defineOperation({
  name: 'list_audit',
  summary: 'Read the audit log. A filtered page may be short, or empty, and still have a nextCursor.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/audit',
  access: 'admin',
  input: PageRequest.extend({
    cursor: z
      .string()
      .regex(/^\d{1,15}$/, 'Give the nextCursor of the page before')
      .optional(),
    order: z.enum(['newest', 'oldest']).default('newest'),
    ...AuditFilters.shape,
  }),
  output: pageSchema(AuditRecord),
  errors: [],
});

export const CallFigures = z.object({
  calls: z.int(),
  errors: z.int().describe('Calls whose outcome is error or outcome_unknown.'),
  refused: z.int(),
  medianMs: z
    .int()
    .nullable()
    .describe('Of the calls that ran, to two significant digits. Null if none did.'),
  p95Ms: z.int().nullable().describe('The 95th percentile, in the same way.'),
});
export type CallFigures = z.output<typeof CallFigures>;

const NamedFigures = CallFigures.extend({ name: z.string().nullable() });
export type NamedFigures = z.output<typeof NamedFigures>;

export const AuditSummary = z.object({
  total: CallFigures,
  steps: z.array(CallFigures.extend({ start: Time })),
  sources: z
    .array(NamedFigures)
    .describe('Busiest first. Null stands for calls with no source, and for names past 5,000.'),
  agents: z.array(NamedFigures).describe('Busiest first. Null stands for people who tried a tool.'),
});
export type AuditSummary = z.output<typeof AuditSummary>;

export const MAX_SUMMARY_STEPS = 500;

export const summarizeAudit = defineOperation({
  name: 'summarize_audit',
  summary:
    'Count the calls in the audit log, with their errors and latency: over time, by source and by agent.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/audit/summary',
  access: 'admin',
  input: AuditFilters.extend({
    since: Time.optional().describe('Rounded down to a whole minute. By default, a day before the end.'),
    until: Time.optional().describe('Rounded up to a whole minute. By default, now.'),
    stepMinutes: z.coerce
      .number<number>()
      .int()
      .min(1)
      .max(1e9)
      .default(60)
      .describe(`The period may have ${MAX_SUMMARY_STEPS} steps at most.`),
  }),
  output: AuditSummary,
  errors: ['timeout'],
});

export const AuditVerdict = z.object({
  intact: z.boolean(),
  records: z.int().describe('How many were checked. A write has one for its start and one for its end.'),
  retired: z.int().describe('How many older ones retention has removed.'),
  faults: z.array(z.string()).describe('The first 100.'),
});
export type AuditVerdict = z.output<typeof AuditVerdict>;

export const AuditRetention = z.strictObject({
  keepSeconds: z.int().min(1).max(3_153_600_000).nullable().describe('Null keeps every record.'),
});
export type AuditRetention = z.output<typeof AuditRetention>;

const WHOLE_LOG_TIMEOUT_MS = 3_600_000;

export const verifyAudit = defineOperation({
  name: 'verify_audit',
  summary: 'Check that no audit record was altered or removed.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/audit/verification',
  access: 'admin',
  input: z.strictObject({}),
  output: AuditVerdict,
  errors: [],
  timeoutMs: WHOLE_LOG_TIMEOUT_MS,
});

export const getAuditRetention = defineOperation({
  name: 'get_audit_retention',
  summary: 'Say how long audit records are kept.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/audit/retention',
  access: 'admin',
  input: z.strictObject({}),
  output: AuditRetention,
  errors: [],
});

export const setAuditRetention = defineOperation({
  name: 'set_audit_retention',
  summary: 'Choose how long audit records are kept, and delete the older ones.',
  service: 'registry',
  http: 'PUT /workspaces/:workspace/audit/retention',
  access: 'admin',
  needsSignIn: true,
  input: AuditRetention,
  output: AuditRetention,
  errors: ['audit_broken'],
  timeoutMs: WHOLE_LOG_TIMEOUT_MS,
  about: ({ keepSeconds }) => ({ target: keepSeconds === null ? 'forever' : `${keepSeconds} s` }),
});
