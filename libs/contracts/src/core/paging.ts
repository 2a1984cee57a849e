import * as z from 'zod';

export const PageRequest = z.strictObject({
  cursor: z.string().max(200).optional().describe('The nextCursor of the page before.'),
  limit: z.coerce.number<number>().int().min(1).max(1000).default(200),
});
export type PageRequest = z.output<typeof PageRequest>;

export const SearchedPage = PageRequest.extend({
  search: z.string().max(200).optional().describe('Only items with this text in a name, in any letter case.'),
});
export type SearchedPage = z.output<typeof SearchedPage>;

/** Whether a `search` finds an item that has these names. */
export function isFound(search: string | undefined, ...names: string[]): boolean {
  const folded = (text: string): string => text.normalize().toLowerCase();
  return !search || names.some((name) => folded(name).includes(folded(search)));
}

export interface Page<Item> {
  items: Item[];
  nextCursor?: string;
}

export function pageSchema<Item>(item: z.ZodType<Item>): z.ZodType<Page<Item>> {
  return z.object({ items: z.array(item), nextCursor: z.string().optional() });
}

/** One page of `items` in the order of their unique keys. A change between pages skips or repeats nothing else. */
export function pageOf<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  { cursor, limit }: PageRequest,
): Page<Item> {
  const rest = items
    .filter((item) => cursor === undefined || keyOf(item) > cursor)
    .sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
  const last = rest.length > limit ? rest[limit - 1] : undefined;
  return { items: rest.slice(0, limit), nextCursor: last && keyOf(last) };
}
