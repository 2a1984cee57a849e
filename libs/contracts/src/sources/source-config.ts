import * as z from 'zod';
import { blanksInAddress } from './blanks.ts';
import { MAX_TIMEOUT_MS } from './config-values.ts';
import { ApiBlock, apiTraits } from './kinds/api.ts';
import { FolderBlock, folderTraits } from './kinds/folder.ts';
import { LIBRARY_TRAITS } from './kinds/library.ts';
import { McpBlock, mcpTraits } from './kinds/mcp.ts';
import type { Fact, Traits } from './kinds/traits.ts';
import { secretNamesIn } from './secret-references.ts';

const TimeoutMs = z.int().min(100).max(MAX_TIMEOUT_MS);

export const ToolLoading = z.enum(['upfront', 'on-demand']);
export type ToolLoading = z.output<typeof ToolLoading>;

const COMMON = {
  name: z.string().min(1).max(200).optional(),
  provider: z.string().min(1).max(200).optional().describe('Whose service it is, such as github.'),
  tagline: z.string().max(2000).optional().describe('What it is for, in a line.'),
  icon: z.string().max(8192).optional().describe('An emoji, a file path or a URL.'),
  shared: z.boolean().default(false).describe('One process or upstream session for everyone.'),
  followChanges: z.boolean().default(false).describe('Accept new and changed tools without review.'),
  loading: ToolLoading.optional().describe('Default: on demand if it has more than 100 tools.'),
  startupTimeoutMs: TimeoutMs.default(120_000),
  toolTimeoutMs: TimeoutMs.default(30_000),
};

export const McpConfig = z.strictObject({ type: z.literal('mcp'), ...COMMON, mcp: McpBlock });
export type McpConfig = z.output<typeof McpConfig>;

export const ApiConfig = z.strictObject({ type: z.literal('api'), ...COMMON, api: ApiBlock });
export type ApiConfig = z.output<typeof ApiConfig>;

export const FolderConfig = z.strictObject({ type: z.literal('local'), ...COMMON, local: FolderBlock });
export type FolderConfig = z.output<typeof FolderConfig>;

export const LibraryConfig = z.strictObject({ type: z.literal('library'), ...COMMON });

export const SourceConfig = z.discriminatedUnion('type', [McpConfig, ApiConfig, FolderConfig, LibraryConfig]);
export type SourceConfig = z.output<typeof SourceConfig>;

export function traitsOf(config: SourceConfig): Traits {
  if (config.type === 'mcp') return mcpTraits(config.mcp);
  if (config.type === 'library') return LIBRARY_TRAITS;
  return config.type === 'api' ? apiTraits(config.api, config.provider) : folderTraits(config.local);
}

/** Where a source's secrets go. The vault opens a secret only for the destination it was stored with. */
export function destinationOf(config: SourceConfig): string {
  return traitsOf(config).destination;
}

/** Each place in a config that can refer to a secret, named for a person. */
export function placesOf(config: SourceConfig): Fact[] {
  return traitsOf(config).places;
}

/** The names of all the secrets that a source needs. */
export function secretNamesOf(config: SourceConfig): string[] {
  return [...new Set(placesOf(config).flatMap(([, value]) => secretNamesIn(value)))];
}

/** The references in a host name, command or folder, each with its place. See `blanksInAddress`. */
export function blanksOf(config: SourceConfig): { name: string; place: string }[] {
  if (config.type !== 'mcp') return [];
  const { mcp } = config;
  const places: Record<string, string[]> =
    mcp.transport === 'stdio'
      ? { Command: secretNamesIn(mcp.command), Folder: secretNamesIn(mcp.cwd ?? '') }
      : { Address: blanksInAddress(mcp.url) };
  return Object.entries(places).flatMap(([place, names]) => names.map((name) => ({ name, place })));
}
