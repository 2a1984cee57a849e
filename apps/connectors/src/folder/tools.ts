import { jsonSchemaOf, type ToolDefinition } from '@sluice/contracts';
import * as z from 'zod';

const Text = z
  .string()
  .max(4096)
  .refine((text) => !text.includes('\0'), 'Remove the NUL character');
const Glob = Text.min(1).max(1000);
const Start = Text.default('').describe('Where to search. Default: the whole folder.');

export const ReadInput = z.strictObject({
  path: Text.default('').describe('From the root of the folder, which is "."'),
  offset: z.int().min(0).default(1).describe('The number of the first line.'),
  limit: z.int().min(1).default(2000).describe('How many lines.'),
  column: z.int().min(1).default(1).describe('Where to start in the first line, if it was cut.'),
});
export type ReadInput = z.output<typeof ReadInput>;

export const GlobInput = z.strictObject({
  pattern: Glob.describe('Such as "src/**/*.{ts,js}", from path. With no slash, a name at any depth.'),
  path: Start,
  limit: z.int().min(1).max(2000).default(200).describe('How many files.'),
});
export type GlobInput = z.output<typeof GlobInput>;

export const GrepInput = z.strictObject({
  pattern: Text.min(1).describe("A regular expression in ripgrep's syntax, matched within a line."),
  path: Start,
  glob: Glob.optional().describe('Only these files, such as "*.md"; with a leading "!", all others.'),
  ignoreCase: z.boolean().default(false),
  literal: z.boolean().default(false).describe('The pattern is plain text.'),
  context: z.int().min(0).max(20).default(0).describe('Lines to show around each match.'),
  filesOnly: z.boolean().default(false).describe('List the files instead of their lines.'),
  limit: z.int().min(1).max(2000).default(100).describe('How many matches.'),
});
export type GrepInput = z.output<typeof GrepInput>;

function tool(name: string, input: z.ZodType, description: string): ToolDefinition {
  const annotations = { readOnlyHint: true, openWorldHint: false };
  return { name, description, inputSchema: jsonSchemaOf(input, 'input'), annotations };
}

export const TOOLS = [
  tool('read', ReadInput, 'Read a text file with line numbers, see an image, or list a folder.'),
  tool('glob', GlobInput, 'Find files by name. Skips what .gitignore lists.'),
  tool('grep', GrepInput, 'Search the text of files, giving path:line:text. Skips what .gitignore lists.'),
];
