import * as z from 'zod';
import { Role } from '../access/caller.ts';
import { Time } from '../core/names.ts';

export const LibraryView = z.object({
  library: z.string().describe('Its slug, which the other operations take as `library`.'),
  name: z.string(),
  tagline: z.string().optional(),
  access: z
    .array(z.object({ path: z.string(), role: Role }))
    .describe('Your role under each path. The longest path that fits counts.'),
});
export type LibraryView = z.output<typeof LibraryView>;

export const FileChange = z.enum(['create', 'write', 'append', 'move', 'delete', 'restore', 'import']);
export type FileChange = z.output<typeof FileChange>;

/** One version of a file. */
export const FileVersion = z.object({
  path: z.string().describe('Where the file was at this version.'),
  version: z.int(),
  change: FileChange,
  bytes: z.int(),
  agent: z.string().nullable().describe('Null when a person wrote it.'),
  owner: z.string().describe("The agent's owner, or the person who wrote it."),
  time: Time,
  provenance: z.string().describe('The agent, its owner and the time, in a line.'),
});
export type FileVersion = z.output<typeof FileVersion>;

export const HistoryEntry = FileVersion.extend({
  section: z.string().nullable().describe('The section that was written, if it was only one.'),
});
export type HistoryEntry = z.output<typeof HistoryEntry>;

export const TreeEntry = z.discriminatedUnion('type', [
  FileVersion.extend({ type: z.literal('file') }),
  z.object({ type: z.literal('folder'), path: z.string() }),
]);
export type TreeEntry = z.output<typeof TreeEntry>;

export const OutlineEntry = z.object({
  ordinal: z.string().describe('Such as 2.1.'),
  section: z.string().describe('Its slug path, such as decisions/database.'),
  title: z.string(),
  level: z.int(),
  line: z.int(),
});
export type OutlineEntry = z.output<typeof OutlineEntry>;

export const FileContent = FileVersion.extend({
  section: z.string().optional().describe('The slug path of the section that was read.'),
  content: z.string().optional().describe('Left out when the outline was asked for.'),
  outline: z.array(OutlineEntry).optional(),
  sectionCount: z.int().optional().describe('More than the outline holds, if that is cut at 10,000.'),
});
export type FileContent = z.output<typeof FileContent>;

export const SearchHit = z.object({
  path: z.string(),
  version: z.int(),
  snippet: z.string().describe('Plain text around a match.'),
});
export type SearchHit = z.output<typeof SearchHit>;

/** What became of a file, or of the files in a folder. */
export const Changed = z.object({
  path: z.string(),
  files: z.int().describe('How many files were changed.'),
  version: z.int().optional().describe("For one file: its new version's number."),
  provenance: z.string(),
});
export type Changed = z.output<typeof Changed>;
