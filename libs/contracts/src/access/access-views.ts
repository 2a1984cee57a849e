import * as z from 'zod';
import { Slug, Time } from '../core/names.ts';
import { Role } from './caller.ts';

export const PathPrefix = z
  .string()
  .max(1000)
  .regex(/[^/]/, 'Name at least one segment, or leave the prefix out')
  .refine(
    (path) => !/(^|\/)\.\.?(\/|$)|[\\\p{Cc}]/u.test(path),
    'Use plain segments between slashes, without . or ..',
  )
  // It would be matched as a name, and whoever meant a pattern would get a grant that covers nothing.
  .refine(
    (path) => !path.includes('*'),
    'A prefix covers all that is under it and takes no *. In place of /team/*, write /team',
  )
  .describe('Only paths under this prefix. It never covers an MCP source, which has no paths.');

export const ToolList = z
  .array(z.string().min(1).max(1000))
  .min(1)
  .max(10_000)
  .describe("Only these tools, by the source's own names or as <slug>__<tool>.");

export const GrantView = z.strictObject({
  source: Slug.nullable().describe('Null means every source, present and future.'),
  role: Role,
  path: PathPrefix.optional(),
  tools: ToolList.optional(),
});
export type GrantView = z.output<typeof GrantView>;

export const LastUse = Time.nullable().describe(
  'Its latest request, to within a minute. Null if it has made none.',
);

export const AgentView = z.object({
  name: z.string(),
  owner: z.string(),
  grants: z.array(GrantView),
  activeKeys: z.int(),
  connectedClients: z.int(),
  createdAt: Time,
  lastUsedAt: LastUse,
});
export type AgentView = z.output<typeof AgentView>;

/** How much of a key is kept in the clear, so that a person can tell which one they hold. */
export const KEY_END_LENGTH = 4;

export const KeyView = z.object({
  id: z.string(),
  agent: z.string(),
  owner: z.string(),
  endsIn: z.string().describe("The key's last characters."),
  status: z.enum(['active', 'expired', 'revoked']),
  scope: z.array(GrantView).nullable().describe("Narrows the agent's grants for this key."),
  profile: z.string().nullable().describe("Null follows the workspace's default."),
  createdAt: Time,
  expiresAt: Time.nullable(),
  lastUsedAt: LastUse,
});
export type KeyView = z.output<typeof KeyView>;
