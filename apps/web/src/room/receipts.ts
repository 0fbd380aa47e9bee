import type { Verdict } from '#client/evidence';

export interface Receipt extends Verdict {
  readonly atUnixMs: number;
}

/** Well within a browser's quota, which the seeds of open rounds must never find used up. */
const MAX_CHARS = 1_000_000;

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

export function keepReceipt(player: string, verdict: Verdict): void {
  makeRoom();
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
