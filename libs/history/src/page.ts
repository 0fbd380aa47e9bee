export const MAX_PAGE_ITEMS = 200;

/** Lists run from the newest. `before` is the `next` of the page before. */
export interface PageQuery {
  readonly before?: number;
  readonly limit: number;
}

export interface Page<Item> {
  readonly items: Item[];
  /** Null on the last page. */
  readonly next: number | null;
}

/** `fetch` gives up to `count` items whose cursor is below `before`, highest first. */
export async function readPage<Item>(
  { before = Number.MAX_SAFE_INTEGER, limit }: PageQuery,
  cursorOf: (item: NoInfer<Item>) => number,
  fetch: (before: number, count: number) => Promise<Item[]>,
): Promise<Page<Item>> {
  const items = await fetch(before, limit + 1);
  const last = items.length > limit ? items[limit - 1] : undefined;
  return { items: items.slice(0, limit), next: last === undefined ? null : cursorOf(last) };
}
