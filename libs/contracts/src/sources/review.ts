import * as z from 'zod';
import { Role } from '../access/caller.ts';
import { Time } from '../core/names.ts';
import { SourceConfig } from './source-config.ts';

/** What a source waits for: an admin's trust, or the acceptance of what it changed. */
export const ReviewKind = z.enum(['trust', 'changes']);
export type ReviewKind = z.output<typeof ReviewKind>;

export const ProposerView = z.object({
  agent: z.string().nullable().describe('Null if a member proposed it.'),
  person: z.string().describe("The member, or the agent's owner."),
});
export type ProposerView = z.output<typeof ProposerView>;

/** A grant that the proposer, or its owner, lacks for using the source. */
export const ProposerGrant = z.object({ kind: z.enum(['agent', 'member']), name: z.string(), role: Role });
export type ProposerGrant = z.output<typeof ProposerGrant>;

export const TrustReview = z.object({
  digest: z.string().describe('Pass it to trust_source.'),
  proposedBy: ProposerView.nullable(),
  proposedAt: Time,
  effect: z.string().describe('What trusting lets happen, in a sentence.'),
  facts: z
    .array(z.object({ label: z.string(), value: z.string() }))
    .describe('All that will run or be contacted, one line each, with invisible characters spelled out.'),
  config: SourceConfig,
  secrets: z.array(
    z.object({
      name: z.string(),
      usedIn: z.array(z.string()),
      isSet: z.boolean(),
      isBlank: z
        .literal(true)
        .optional()
        .describe('It names a host, command or folder, so its value is saved in the config, in sight.'),
    }),
  ),
  grants: z.array(ProposerGrant).describe('Given with the trust, unless grantProposer is false.'),
});
export type TrustReview = z.output<typeof TrustReview>;

/** Both sides are text for a person, with invisible characters spelled out. Null means absent. */
export const FieldChange = z.object({
  path: z.string().describe('Such as description, or inputSchema.properties.id.type.'),
  before: z.string().nullable(),
  after: z.string().nullable(),
});
export type FieldChange = z.output<typeof FieldChange>;

export const Change = z.object({
  kind: z.enum(['tool', 'prompt', 'instructions']),
  name: z.string(),
  change: z.enum(['added', 'changed']),
  fields: z.array(FieldChange),
});
export type Change = z.output<typeof Change>;

export const ChangesReview = z.object({
  digest: z.string().describe('Pass it to accept_changes.'),
  since: Time,
  changes: z.array(Change),
});
export type ChangesReview = z.output<typeof ChangesReview>;

/** At most one of the two is set. With neither, nothing waits. */
export const SourceReview = z.object({
  slug: z.string(),
  trust: TrustReview.nullable(),
  changes: ChangesReview.nullable(),
});
export type SourceReview = z.output<typeof SourceReview>;

export const WaitingReview = z.object({
  slug: z.string(),
  kind: ReviewKind,
  since: Time,
  proposedBy: ProposerView.nullable().describe('Set when it waits for trust.'),
});
export type WaitingReview = z.output<typeof WaitingReview>;

/** The console's page for whatever a source waits for. */
export function reviewPage({ slug }: { slug: string }, workspace: string): string {
  return `/w/${workspace}/review/${slug}`;
}
