import type { Receipt } from '../room/receipts.js';

export interface PastRound {
  readonly table: string;
  readonly round: number;
  readonly unixMs: number;
  readonly staked: number;
  readonly payout: number;
  readonly withheld: boolean;
  readonly receipt?: Receipt;
}

/**
 * The service's list and the browser's receipts as one, newest first. Where both have a round, the receipt
 * counts. `hasEarlier` holds back receipts that belong to a page of the list which is not loaded yet.
 */
export function mergeRounds(
  listed: readonly PastRound[],
  receipts: readonly Receipt[],
  hasEarlier: boolean,
): PastRound[] {
  const idOf = ({ table, round }: { table: string; round: number }): string => `${table}:${round}`;
  const rounds = new Map(listed.map((past) => [idOf(past), past]));
  const oldestMs = hasEarlier ? (listed.at(-1)?.unixMs ?? 0) : 0;
  for (const receipt of receipts) {
    const { table, round, bet, atUnixMs, status } = receipt;
    const known = rounds.get(idOf(receipt));
    if (known?.receipt?.status === 'failed' || (!known && atUnixMs < oldestMs && status !== 'failed'))
      continue;
    const { staked = 0, payout = 0, withheld = false } = bet ?? known ?? {};
    rounds.set(idOf(receipt), {
      table,
      round,
      unixMs: known?.unixMs ?? atUnixMs,
      staked,
      payout,
      withheld,
      receipt,
    });
  }
  return [...rounds.values()].sort((a, b) => b.unixMs - a.unixMs);
}
