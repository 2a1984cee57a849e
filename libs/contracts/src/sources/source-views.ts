import * as z from 'zod';
import { Time } from '../core/names.ts';
import { ReviewKind } from './review.ts';
import { SourceConfig } from './source-config.ts';
import { FolderState } from './source-files.ts';
import { ConnectionStatus, Diagnosis } from './source-state.ts';

/** What anyone with a grant may know of a source. */
export const SourceView = z.object({
  slug: z.string(),
  name: z.string(),
  type: z.string(),
  enabled: z.boolean(),
  connectionStatus: ConnectionStatus,
  connectionError: z.string().nullable(),
  toolCount: z.int(),
  review: ReviewKind.nullable().describe('What it waits for a person to review, if anything.'),
});
export type SourceView = z.output<typeof SourceView>;

/** What an admin sees. Secrets appear only as `${secret:NAME}`. */
export const SourceDetail = SourceView.extend({
  config: SourceConfig,
  missingSecrets: z.array(z.string()).describe('The secrets with no value for this address or command.'),
  folder: FolderState.nullable().describe('Null until the folder has been written.'),
  diagnosis: Diagnosis.nullable(),
  stderrTail: z.string().nullable(),
  observedAt: Time.nullable(),
  server: z.object({ name: z.string(), version: z.string(), protocolVersion: z.string() }).nullable(),
  tools: z.array(z.string()),
  skipped: z.array(z.object({ name: z.string(), reason: z.string() })),
});
export type SourceDetail = z.output<typeof SourceDetail>;

/** What an agent or a member learns from adding or testing a source: no command, address or variable. */
export const SourceReport = SourceView.extend({
  tools: z.array(z.string()).describe('The names to call them by.'),
  link: z.string().nullable().describe('Where an admin reviews it, while something waits.'),
  nextStep: z.string(),
});
export type SourceReport = z.output<typeof SourceReport>;

export const SourceOutcome = z.union([SourceDetail, SourceReport]);
export type SourceOutcome = z.output<typeof SourceOutcome>;

export function isDetail(source: SourceOutcome): source is SourceDetail {
  return 'config' in source;
}
