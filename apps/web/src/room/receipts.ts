import type { Client } from '#client/client';
import type { Verdict } from '#client/evidence';
import { sha256Hex } from '#primitives';

export interface Holder {
  /** The service's first signing key. One that is set up afresh has another, and counts its rounds anew. */
  readonly house: string;
  readonly player: string;
}

export interface Receipt extends Verdict, Holder {
  readonly atUnixMs: number;
}

/** Well within a browser's quota, which the seeds of open rounds must never find used up. */
const MAX_CHARS = 1_000_000;

// An item for each version of each round, so that neither another tab nor the house can replace one.
const PREFIX = 'cutcard:receipt:';
const FAILURE_ITEM = 'cutcard:failure';

export function houseOf({ keys }: Client): string {
  return keys.keys[0]?.publicKey ?? '';
}

export function holderOf(client: Client | undefined): Holder | undefined {
  return client?.player === undefined ? undefined : { house: houseOf(client), player: client.player };
}

function itemsUnder(prefix: string): string[] {
  return Object.keys(localStorage).filter((item) => item.startsWith(prefix));
}

function newestFirst(items: readonly string[]): { item: string; receipt: Receipt }[] {
  return items
    .map((item) => ({ item, receipt: JSON.parse(localStorage.getItem(item) ?? '{}') as Receipt }))
    .sort((a, b) => b.receipt.atUnixMs - a.receipt.atUnixMs);
}

function receiptsUnder(prefix: string): Receipt[] {
  return newestFirst(itemsUnder(PREFIX + prefix)).map(({ receipt }) => receipt);
}

export function receiptsOf({ house, player }: Holder): Receipt[] {
  return receiptsUnder(`${house}:`).filter((receipt) => receipt.player === player);
}

/** Everyone's, a list for each holder. Both the lists and the receipts in them are newest first. */
export function receiptsByHolder(): [Receipt, ...Receipt[]][] {
  const lists = new Map<string, [Receipt, ...Receipt[]]>();
  for (const receipt of receiptsUnder('')) {
    const holder = `${receipt.house}:${receipt.player}`;
    const list = lists.get(holder);
    if (list) list.push(receipt);
    else lists.set(holder, [receipt]);
  }
  return [...lists.values()];
}

/** Whoever played it. */
export function receiptsOfRound(house: string, table: string, round: number): Receipt[] {
  return receiptsUnder(`${house}:${table}:${round}:`);
}

/** Drops the oldest receipts, those of failed rounds last. */
function makeRoom(): void {
  const items = itemsUnder(PREFIX);
  const charsIn = (item: string): number => localStorage.getItem(item)?.length ?? 0;
  let chars = items.reduce((sum, item) => sum + charsIn(item), 0);
  if (chars <= MAX_CHARS) return;
  const rank = ({ status }: Receipt): number => Number(status === 'failed');
  const spare = newestFirst(items)
    .reverse()
    .sort((a, b) => rank(a.receipt) - rank(b.receipt));
  for (const { item } of spare) {
    // More than is needed now, because finding the oldest means reading them all.
    if (chars <= 0.9 * MAX_CHARS) return;
    chars -= charsIn(item);
    localStorage.removeItem(item);
  }
}

export function keepReceipt({ house, player }: Holder, verdict: Verdict): void {
  makeRoom();
  const { table, round, status, record, rival } = verdict;
  // A failure gets an item of its own: another tab may have been shown an honest round.
  const version = sha256Hex(JSON.stringify([player, status === 'failed', record, rival]));
  const receipt: Receipt = { ...verdict, house, player, atUnixMs: Date.now() };
  const item = `${PREFIX}${house}:${table}:${round}:${version}`;
  // A tab that catches up later knows less than the one that played.
  if (localStorage.getItem(item) === null) localStorage.setItem(item, JSON.stringify(receipt));
}

/** The failed round that stops all betting, in every tab and after a reload, until the player lifts it. */
export function storedFailure(): Verdict | undefined {
  return (JSON.parse(localStorage.getItem(FAILURE_ITEM) ?? 'null') as Verdict | null) ?? undefined;
}

export function storeFailure(verdict: Verdict | undefined): void {
  if (verdict) localStorage.setItem(FAILURE_ITEM, JSON.stringify(verdict));
  else localStorage.removeItem(FAILURE_ITEM);
}
