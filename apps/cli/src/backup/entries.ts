import type { Row } from '@sluice/database';
import * as z from 'zod';

/** Rises when an older release could not read a backup. */
export const FORMAT = 1;

/** Under the home's `workspaces`. The empty path is that folder itself. */
const Path = z
  .string()
  .refine((path) => path === '' || path.split('/').every((part) => !/^\.{0,2}$|\0/.test(part)));

export const Head = z.object({ type: z.literal('sluice-backup'), format: z.int(), version: z.string() });

/** What the rows that follow were taken from. */
export const Moment = z.object({
  type: z.literal('moment'),
  time: z.iso.datetime(),
  rootKeyId: z.string(),
  /** By schema, the migrations that had run. */
  migrations: z.record(z.string(), z.array(z.string())),
});
export type Moment = z.output<typeof Moment>;

/** A later entry for a path replaces an earlier one. `data` continues the last `file`. */
export const FolderEntry = z.discriminatedUnion('type', [
  z.object({ type: z.literal('folder'), path: Path }),
  z.object({ type: z.literal('file'), path: Path, isExecutable: z.boolean() }),
  z.object({ type: z.literal('link'), path: Path, target: z.string() }),
  z.object({ type: z.literal('gone'), path: Path }),
  z.object({ type: z.literal('data'), base64: z.string() }),
]);
export type FolderEntry = z.output<typeof FolderEntry>;

/** A backup is gzipped JSON Lines: the head, the folders, the moment, each table with its rows, and the end. */
export const Entry = z.discriminatedUnion('type', [
  Head,
  ...FolderEntry.options,
  Moment,
  z.object({
    type: z.literal('table'),
    schema: z.string(),
    name: z.string(),
    columns: z.array(z.string()).min(1),
  }),
  z.object({ type: z.literal('rows'), rows: z.custom<Row[]>(Array.isArray) }),
  z.object({ type: z.literal('end') }),
]);
export type Entry = z.output<typeof Entry>;
