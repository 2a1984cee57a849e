import * as z from 'zod';
import { SluiceError } from '../core/errors.ts';
import { describeLimit, type Limits } from '../core/limits.ts';
import type { Listing, ToolDefinition } from '../sources/source-state.ts';
import { jsonSchemaOf } from '../surfaces/json-schema.ts';
import type { LibraryOperation } from './define-library-operation.ts';
import {
  deleteFile,
  fileHistory,
  listTree,
  moveFile,
  readFile,
  restoreFile,
  searchFiles,
  writeFile,
} from './library.operations.ts';

/** The operations that are each library's tools, by name. Rules, approvals and the audit log treat them as such. */
export const LIBRARY_TOOLS: ReadonlyMap<string, LibraryOperation> = new Map(
  [listTree, searchFiles, fileHistory, readFile, writeFile, moveFile, deleteFile, restoreFile].map(
    (operation) => [operation.name, operation],
  ),
);

export const LIBRARY_GUIDANCE =
  'A library holds shared Markdown files, with paths like /folder/file.md; your grants may cover only some folders. ' +
  'read_file and write_file take a section, by slug path or ordinal, and read_file gives the outline. ' +
  'Each write is a version under your name; pass ifVersion so as not to overwrite what others wrote since. Deletes are soft: restore_file undoes them.';

let listing: Listing | undefined;

/** What every library offers. */
export function libraryListing(): Listing {
  return (listing ??= {
    tools: [...LIBRARY_TOOLS.values()].map(toolOf),
    prompts: [],
    skipped: [],
    instructions: `${LIBRARY_GUIDANCE} Start with list_tree.`,
  });
}

export function assertFileFits(path: string, bytes: number, { libraryFileBytes }: Limits): void {
  if (bytes <= libraryFileBytes) return;
  const limit = describeLimit('libraryFileBytes', libraryFileBytes);
  throw new SluiceError(
    'file_too_large',
    `${path} would be too large, at ${bytes} bytes. The limit is ${limit}.`,
  );
}

/** Every agent with a library pays for each token of these, so they leave out the bounds and a second spelling. */
function toolOf({ name, summary, input, method }: LibraryOperation): ToolDefinition {
  const { append: _append, ...shape } = input.shape;
  const { properties = {}, ...rest } = jsonSchemaOf(
    z.object({ ...shape, library: z.string().optional() }),
    'input',
  );
  const brief = Object.entries(properties).map(([field, { type, description, enum: choices }]) => [
    field,
    {
      type,
      ...(choices !== undefined && { enum: choices }),
      ...(description !== undefined && { description }),
    },
  ]);
  return {
    name,
    description: summary,
    inputSchema: { ...rest, properties: Object.fromEntries(brief) },
    annotations: { readOnlyHint: method === 'GET', openWorldHint: false },
  };
}
