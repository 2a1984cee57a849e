import type { JsonObject, Operation } from '@sluice/contracts';
import * as z from 'zod';

/** Some models fill in every field, with null for those that they do not mean. A null that means something stays. */
export function omitNulls({ input }: Pick<Operation, 'input'>, args: JsonObject = {}): JsonObject {
  const isMeant = ([name, value]: [string, unknown]): boolean =>
    value !== null ||
    (Object.hasOwn(input.shape, name) && z.safeParse(input.shape[name]!, null).data === null);
  return Object.fromEntries(Object.entries(args).filter(isMeant));
}
