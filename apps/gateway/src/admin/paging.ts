import { MAX_ADMIN_PAGE, type Page } from '#protocol/admin';
import { FromDigits } from '../fields.js';
import { TextField, WholeField } from './field.js';

const DEFAULT_PAGE = 50;

export class PageQuery {
  @TextField(/^[\w.:-]{1,128}$/, 'the `next` of the page before', { optional: true })
  after?: string;

  @FromDigits()
  @WholeField(1, MAX_ADMIN_PAGE, `${DEFAULT_PAGE} if left out`, { optional: true })
  limit: number = DEFAULT_PAGE;
}

/** `sorted` is in order of `idOf`, unless no item is ever removed from it. */
export function pageOf<Item>(
  sorted: readonly Item[],
  idOf: (item: Item) => string,
  { after, limit }: PageQuery,
): Page<Item> {
  const known = sorted.findIndex((item) => idOf(item) === after);
  const rest = known >= 0 ? sorted.slice(known + 1) : sorted.filter((item) => idOf(item) > (after ?? ''));
  const items = rest.slice(0, limit);
  const last = items.at(-1);
  return { items, next: last !== undefined && rest.length > limit ? idOf(last) : null };
}
