import type { Verdict } from '#client/evidence';

export interface Receipt extends Verdict {
  readonly atUnixMs: number;
}

export const MAX_RECEIPTS = 300;

// An item for each round, so that two tabs never overwrite each other's.
const PREFIX = 'cutcard:receipt:';
const FAILURE_ITEM = 'cutcard:failure';

function itemsUnder(prefix: string): string[] {
  return Object.keys(localStorage).filter((item) => item.startsWith(prefix));
}

function newestFirst(items: readonly string[]): { item: string; receipt: Receipt }[] {
  return items
    .map((item) => ({ item, receipt: JSON.parse(localStorage.getItem(item) ?? '{}') as Receipt }))
    .sort((a, b) => b.receipt.atUnixMs - a.receipt.atUnixMs);
}

export function receiptsOf(player: string): Receipt[] {
  return newestFirst(itemsUnder(`${PREFIX}${player}:`)).map(({ receipt }) => receipt);
}

/** Old receipts make room for new ones, except those of failed rounds, which are evidence. */
export function keepReceipt(player: string, verdict: Verdict): void {
  const items = itemsUnder(PREFIX);
  // In batches, because finding the oldest means reading them all.
  if (items.length > MAX_RECEIPTS * 1.1) {
    for (const { item, receipt } of newestFirst(items).slice(MAX_RECEIPTS))
      if (receipt.status !== 'failed') localStorage.removeItem(item);
  }
  // A failure gets an item of its own: another tab may have been shown an honest round.
  const item = `${PREFIX}${player}:${verdict.table}:${verdict.round}${verdict.status === 'failed' ? ':failed' : ''}`;
  localStorage.setItem(item, JSON.stringify({ ...verdict, atUnixMs: Date.now() } satisfies Receipt));
}

/** The failed round that stops all betting, in every tab and after a reload, until the player lifts it. */
export function storedFailure(): Verdict | undefined {
  return (JSON.parse(localStorage.getItem(FAILURE_ITEM) ?? 'null') as Verdict | null) ?? undefined;
}

export function storeFailure(verdict: Verdict | undefined): void {
  if (verdict) localStorage.setItem(FAILURE_ITEM, JSON.stringify(verdict));
  else localStorage.removeItem(FAILURE_ITEM);
}
