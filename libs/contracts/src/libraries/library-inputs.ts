import * as z from 'zod';

const MAX_INTEGER = 2 ** 31 - 1;

// A query string and a model both send numbers as text, and a model may send an ordinal as a number.
export const wholeFrom = (min: number, max: number): z.ZodType<number, number> =>
  z.preprocess(
    (value: number | string) => (typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value),
    z.int().min(min).max(max),
  ) as z.ZodType<number, number>;
export const Section = z
  .preprocess(
    (value: string | number) => (Number.isInteger(value) ? String(value) : value),
    z.string().min(1).max(2000),
  )
  .describe('A slug path such as "decisions/database", or an ordinal such as "2.1".') as z.ZodType<
  string,
  string
>;

export const Version = wholeFrom(1, MAX_INTEGER);
export const IfVersion = wholeFrom(0, MAX_INTEGER);
export const Cursor = z.string().max(2000);
export const Content = z
  .string()
  .refine(
    (text) => !/[\0\p{Cs}]/u.test(text),
    'Markdown is text: it cannot hold NUL or half of a surrogate pair',
  );
