import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';
import { Rules } from '../permissions/rules.ts';
import { NulFreeText } from './config-values.ts';
import { SourceConfig } from './source-config.ts';
import { Icon } from './source-files.ts';
import { aboutSource, SourceRef } from './source-inputs.ts';
import { SourceDetail } from './source-views.ts';

export const importSource = defineOperation({
  name: 'import_source',
  summary:
    'Save a source that was read from a file, untrusted. It starts nothing and contacts nobody until it is reviewed.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/imports',
  access: 'admin',
  input: SourceRef.extend({
    config: SourceConfig.describe('Credentials in it go to the vault.'),
    enabled: z.boolean().default(true),
    rules: Rules.optional(),
    guide: NulFreeText.optional(),
    icon: Icon.optional(),
  }),
  output: z.object({
    added: z.boolean().describe('False if the slug holds this server already. Then nothing has changed.'),
    source: SourceDetail,
  }),
  errors: ['source_exists', 'insecure_credential'],
  about: aboutSource,
});

export const FoundSource = z.object({
  slug: z.string(),
  outcome: z.enum(['found', 'added', 'present']).describe('present: the slug holds this server already.'),
  enabled: z.boolean(),
  config: SourceConfig.describe('With references in place of its credentials.'),
  missingSecrets: z.array(z.string()).describe('The reviewer types these.'),
  notes: z.array(z.string()).describe('What was changed or left out.'),
});
export type FoundSource = z.output<typeof FoundSource>;

export const importClientConfig = defineOperation({
  name: 'import_client_config',
  summary: "Read the servers in the text of another client's config file, and save them untrusted.",
  service: 'registry',
  http: 'POST /workspaces/:workspace/imports/client-config',
  access: 'admin',
  input: z.strictObject({
    text: z.string().min(1).describe('JSON, with or without comments, or TOML.'),
    file: z.string().min(1).max(255).default('The config').describe('Its name, for messages.'),
    only: z.array(z.string()).max(1000).optional().describe('The slugs to take. Default: all.'),
    dryRun: z.boolean().default(false).describe('Say what it holds, and save nothing.'),
  }),
  output: z.object({
    sources: z.array(FoundSource),
    skipped: z.array(z.object({ name: z.string(), reason: z.string() })),
    warnings: z.array(z.string()),
  }),
  errors: [],
  timeoutMs: 120_000,
});
