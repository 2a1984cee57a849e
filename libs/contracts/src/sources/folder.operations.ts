import * as z from 'zod';
import { defineOperation } from '../core/operation.ts';
import { PageRequest, pageSchema } from '../core/paging.ts';
import { Rules } from '../permissions/rules.ts';
import { SourceConfig } from './source-config.ts';
import { FolderState, Icon } from './source-files.ts';
import { aboutSource, SourceRef } from './source-inputs.ts';

const Guide = z.object({ slug: z.string(), guide: z.string().nullable() });

export const readGuide = defineOperation({
  name: 'read_guide',
  summary: "Read your team's notes on how to use a source.",
  service: 'gateway',
  http: 'GET /workspaces/:workspace/sources/:slug/guide',
  access: 'agent',
  listed: true,
  input: SourceRef,
  output: Guide,
  errors: ['source_not_found'],
  about: aboutSource,
});

export const setGuide = defineOperation({
  name: 'set_guide',
  summary: "Replace a source's notes for agents, or remove them with null.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/sources/:slug/guide',
  access: 'admin',
  input: SourceRef.extend({ guide: z.string().nullable() }),
  output: Guide,
  errors: ['source_not_found'],
  about: aboutSource,
});

export const SourceIcon = z.object({
  text: z.string().nullable().describe('Such as an emoji.'),
  image: Icon.nullable(),
});
export type SourceIcon = z.output<typeof SourceIcon>;

export const showIcon = defineOperation({
  name: 'show_icon',
  summary: "Show a source's icon. This path with /image after it serves the image itself.",
  service: 'gateway',
  http: 'GET /workspaces/:workspace/sources/:slug/icon',
  access: 'member',
  input: SourceRef,
  output: SourceIcon,
  errors: ['source_not_found'],
  about: aboutSource,
});

export const setIcon = defineOperation({
  name: 'set_icon',
  summary: "Replace a source's icon with text or an image, or remove it with neither.",
  service: 'registry',
  http: 'PUT /workspaces/:workspace/sources/:slug/icon',
  access: 'admin',
  input: SourceRef.extend({
    text: z.string().min(1).max(8192).optional().describe("An emoji, or an image's URL."),
    image: Icon.optional(),
  }),
  output: SourceIcon,
  errors: ['source_not_found'],
  about: aboutSource,
});

export const SourceExport = z.object({
  slug: z.string(),
  enabled: z.boolean(),
  awaitsReview: z.boolean(),
  config: SourceConfig,
  rules: Rules,
  guide: z.string().nullable(),
  icon: Icon.nullable(),
});
export type SourceExport = z.output<typeof SourceExport>;

export const exportSource = defineOperation({
  name: 'export_source',
  summary: "Give a source's settings, rules, guide and icon. Secrets appear only as ${secret:NAME}.",
  service: 'registry',
  http: 'GET /workspaces/:workspace/sources/:slug/export',
  access: 'admin',
  input: SourceRef,
  output: SourceExport,
  errors: ['source_not_found'],
});

export const FolderProblem = FolderState.extend({ slug: z.string().describe("The folder's name.") });
export type FolderProblem = z.output<typeof FolderProblem>;

export const listFolderProblems = defineOperation({
  name: 'list_folder_problems',
  summary: 'List the source folders with a fault or a warning, also those that never became a source.',
  service: 'registry',
  http: 'GET /workspaces/:workspace/folder-problems',
  access: 'admin',
  input: PageRequest.extend({ cursor: z.string().max(255).optional() }),
  output: pageSchema(FolderProblem),
  errors: [],
});
