import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { reviewPage, SourceReview, WaitingReview } from './review.ts';
import { aboutSource, PROBE_TIMEOUT_MS, SecretValues, SourceRef, Wait } from './source-inputs.ts';
import { SourceDetail } from './source-views.ts';

const Digest = z
  .string()
  .min(1)
  .max(100)
  .describe('From show_review, so that what was seen is what is decided.');

export const listReviews = defineOperation({
  name: 'list_reviews',
  summary: 'List the sources that wait for trust or have changes to accept.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/reviews',
  access: 'admin',
  input: PageRequest,
  output: pageSchema(WaitingReview),
  errors: [],
});

export const showReview = defineOperation({
  name: 'show_review',
  summary: 'Show what a proposed source would run or contact, or how its tools have changed.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/reviews/:slug',
  access: 'admin',
  page: reviewPage,
  input: SourceRef,
  output: SourceReview,
  errors: ['source_not_found'],
});

export const trustSource = defineOperation({
  name: 'trust_source',
  summary:
    'Trust a proposed source as it was reviewed, store its secrets and test it. To reject it, remove it.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/sources/:slug/trust',
  access: 'admin',
  needsSignIn: true,
  page: reviewPage,
  input: SourceRef.extend({
    digest: Digest,
    secrets: SecretValues.default({}).describe('A value for each secret that is not set.'),
    grantProposer: z.boolean().default(true).describe('Give the grants that the review lists.'),
    allowReads: z.boolean().default(false).describe('Let the tools that look like reads run without asking.'),
    wait: Wait,
  }),
  output: SourceDetail,
  errors: [
    'source_not_found',
    'nothing_to_review',
    'review_outdated',
    'secret_missing',
    'insecure_credential',
  ],
  timeoutMs: PROBE_TIMEOUT_MS,
  about: aboutSource,
});

export const acceptChanges = defineOperation({
  name: 'accept_changes',
  summary:
    "Let agents see a source's new and changed tools, prompts and instructions, as they were reviewed.",
  service: 'registry',
  http: 'POST /workspaces/:workspace/sources/:slug/accept',
  access: 'admin',
  needsSignIn: true,
  page: reviewPage,
  input: SourceRef.extend({ digest: Digest }),
  output: SourceDetail,
  errors: ['source_not_found', 'nothing_to_review', 'review_outdated'],
  about: aboutSource,
});
