import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { ProfileName } from '../sign-ins/profile.operations.ts';
import { NewSource, ShortSource } from './new-source.ts';
import { SourceConfig, ToolLoading } from './source-config.ts';
import { aboutSource, PROBE_TIMEOUT_MS, SecretValues, SourceRef, Wait } from './source-inputs.ts';
import { SourceDetail, SourceOutcome, SourceView } from './source-views.ts';

export const ListedSource = SourceView.extend({
  loading: ToolLoading.describe(
    'An on-demand source has no tools in the list at /mcp. search_tools finds them.',
  ),
  tokenCost: z.int().describe('About how many tokens its tools take in a list.'),
  look: z
    .object({
      isProcess: z.boolean(),
      acceptsSignIn: z.boolean(),
      tagline: z.string().nullable(),
      iconText: z.string().nullable(),
      iconDigest: z.string().nullable().describe('Set if show_icon has an image, and changes with it.'),
    })
    .optional()
    .describe('How to show it. Only people get this.'),
});
export type ListedSource = z.output<typeof ListedSource>;

export const listSources = defineOperation({
  name: 'list_sources',
  summary: 'List the sources that you may use, with their status and number of tools.',
  service: 'gateway',
  http: 'GET /workspaces/:workspace/sources',
  access: 'agent',
  listed: true,
  input: PageRequest,
  output: pageSchema(ListedSource),
  errors: [],
});

export const addSource = defineOperation({
  name: 'add_source',
  summary:
    'Propose an MCP server (url if remote, command if local), a REST API (baseUrl) or a folder. Returns a link at which an admin trusts it; ' +
    'then call test_source. Never pass or ask for a secret: write ${secret:NAME} and the admin types it.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/sources',
  access: 'agent',
  listed: true,
  input: NewSource,
  toolInput: ShortSource,
  output: SourceOutcome.describe(
    'From an admin the source is trusted and tested, and the answer is in full.',
  ),
  errors: ['source_exists', 'insecure_credential', 'secret_missing', 'too_many_proposals'],
  about: aboutSource,
});

export const updateSource = defineOperation({
  name: 'update_source',
  summary:
    "Replace a source's settings and test it. Its secrets do not follow it to another address or command.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/sources/:slug',
  access: 'admin',
  input: SourceRef.extend({
    config: SourceConfig,
    base: SourceConfig.optional().describe(
      'The config that you started from. What others have changed since then stays.',
    ),
    secrets: SecretValues.default({}),
    wait: Wait,
  }),
  output: SourceDetail,
  errors: ['source_not_found', 'insecure_credential'],
  timeoutMs: PROBE_TIMEOUT_MS,
  about: aboutSource,
});

export const setSecrets = defineOperation({
  name: 'set_secrets',
  summary: "Store or replace some of a source's secrets, and test it. Nothing reads them back.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/sources/:slug/secrets',
  access: 'admin',
  input: SourceRef.extend({ secrets: SecretValues, wait: Wait }),
  output: SourceDetail,
  errors: ['source_not_found', 'insecure_credential'],
  timeoutMs: PROBE_TIMEOUT_MS,
  about: aboutSource,
});

export const showSource = defineOperation({
  name: 'show_source',
  summary: "Show a source's settings, tools and last observed state.",
  service: 'registry',
  http: 'GET /workspaces/:workspace/sources/:slug',
  access: 'admin',
  input: SourceRef,
  output: SourceDetail,
  errors: ['source_not_found'],
});

export const testSource = defineOperation({
  name: 'test_source',
  summary: 'Connect to a source now and list its tools, or learn what it waits for.',
  service: 'gateway',
  http: 'POST /workspaces/:workspace/sources/:slug/test',
  access: 'agent',
  listed: true,
  input: SourceRef.extend({
    profile: ProfileName.optional().describe('For a person: test with this sign-in.'),
  }),
  toolInput: SourceRef,
  output: SourceOutcome,
  errors: ['source_not_found', 'source_disabled'],
  about: aboutSource,
});

export const enableSource = defineOperation({
  name: 'enable_source',
  summary: 'Resume a paused source and test it.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/sources/:slug/enable',
  access: 'admin',
  input: SourceRef.extend({ wait: Wait }),
  output: SourceDetail,
  errors: ['source_not_found'],
  timeoutMs: PROBE_TIMEOUT_MS,
  about: aboutSource,
});

export const disableSource = defineOperation({
  name: 'disable_source',
  summary: 'Pause a source without deleting it.',
  service: 'registry',
  http: 'POST /workspaces/:workspace/sources/:slug/disable',
  access: 'admin',
  input: SourceRef,
  output: SourceDetail,
  errors: ['source_not_found'],
  about: aboutSource,
});

export const removeSource = defineOperation({
  name: 'remove_source',
  summary: 'Delete a source and its secrets, or reject a proposed one.',
  service: 'registry',
  http: 'DELETE /workspaces/:workspace/sources/:slug',
  access: 'admin',
  input: SourceRef,
  output: z.object({ slug: z.string() }),
  errors: ['source_not_found', 'library_not_empty'],
  about: aboutSource,
});
