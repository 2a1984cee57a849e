import * as z from 'zod';
import { Flag } from '../core/flag.ts';
import { defineOperation } from '../core/operation.ts';

export const FoundTool = z.object({
  name: z.string(),
  description: z.string().describe('Its beginning, unless schemas were asked for.'),
  inputSchema: z.record(z.string(), z.unknown()).optional(),
});
export type FoundTool = z.output<typeof FoundTool>;

export const searchTools = defineOperation({
  name: 'search_tools',
  summary: 'Find tools that you may use, also those not in your list, best first. Run one with call_tool.',
  service: 'gateway',
  http: 'GET /workspaces/:workspace/tool-search',
  access: 'agent',
  listed: true,
  input: z.strictObject({
    query: z.string().min(1).max(4000).describe("What you want to do, or a tool's exact name."),
    limit: z.coerce.number<number>().int().min(1).max(50).default(10),
    source: z.string().max(64).optional().describe('Search only the source with this slug.'),
    schemas: Flag.default(false).describe('Give full descriptions and input schemas.'),
  }),
  output: z.object({ tools: z.array(FoundTool) }),
  errors: ['source_not_found'],
});
