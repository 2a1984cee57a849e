import * as z from 'zod';

/** A query string and a model both send one as text. */
export const Flag = z.preprocess(
  (value: boolean | string) => (value === 'true' || value === 'false' ? value === 'true' : value),
  z.boolean(),
) as z.ZodType<boolean, boolean>;
