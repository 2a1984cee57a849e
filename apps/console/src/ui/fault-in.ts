import type { z } from 'zod';

/** What to show under a field whose value the API would refuse. */
export function faultIn(schema: z.ZodType, value: unknown): string | undefined {
  return schema.safeParse(value).error?.issues[0]?.message;
}
