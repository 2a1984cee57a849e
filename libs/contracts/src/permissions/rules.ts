import * as z from 'zod';

const Pattern = z.string().min(1, 'A pattern cannot be empty').max(4096);
const Comment = z.string().nullish();

const ToolRule = z.union([Pattern, z.looseObject({ pattern: Pattern, comment: Comment })], {
  error: 'Give a pattern, or { "pattern", "comment" }',
});
export type ToolRule = z.output<typeof ToolRule>;

const EndpointRule = z.looseObject({
  method: z
    .string()
    .trim()
    .regex(/^(\*|[A-Za-z]+)$/, 'Give an HTTP method, such as GET'),
  path: Pattern,
  comment: Comment,
});

/** A source's `permissions.json`. Keys that Sluice has no use for are kept as they are. */
export const Rules = z.looseObject({
  allowedMcpPatterns: z.array(ToolRule).nullish(),
  blockedTools: z.array(ToolRule).nullish(),
  onlyTools: z
    .array(ToolRule)
    .nullish()
    .describe('If given, every other tool is blocked. It allows nothing.'),
  allowedApiEndpoints: z.array(EndpointRule).nullish(),
  blockedApiEndpoints: z.array(EndpointRule).nullish(),
});
export type Rules = z.output<typeof Rules>;

export const TOOL_RULE_KEYS = ['allowedMcpPatterns', 'blockedTools'] as const;
export type ToolRuleKey = (typeof TOOL_RULE_KEYS)[number];

/** Stands for the blocking pattern of a tool that `onlyTools` leaves out. */
export const NOT_IN_ONLY_TOOLS = '(not in onlyTools)';

export function patternIn(rule: ToolRule): string {
  return typeof rule === 'string' ? rule : rule.pattern;
}

/** The pattern that matches this name and no other. */
export function exactPattern(name: string): string {
  return `^${name.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&')}$`;
}
