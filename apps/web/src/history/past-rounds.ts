import { bytesToHex } from '@noble/hashes/utils.js';
import { entryLeafHash } from '#audit/log-entry';
import type { Receipt } from '../room/receipts.js';

export interface PastRound {
  readonly table: string;
  readonly round: number;
  /** The record's leaf hash, which tells two rounds with one number apart. */
  readonly hash: string;
  readonly unixMs: number;
  readonly staked: number;
  readonly payout: number;
  readonly withheld: boolean;
  readonly receipt?: Receipt;
}

/**
 * The service's list and the browser's receipts as one, newest first. Where both have a record, the receipt
 * counts. `hasEarlier` holds back receipts that belong to a page of the list which is not loaded yet.
 */
export function mergeRounds(
  listed: readonly PastRound[],
  receipts: readonly Receipt[],
  hasEarlier: boolean,
): PastRound[] {
  const idOf = ({ table, round, hash }: Pick<PastRound, 'table' | 'round' | 'hash'>): string =>
    `${table}:${round}:${hash}`;
  const rounds = new Map(listed.map((past) => [idOf(past), past]));
  const oldestMs = hasEarlier ? (listed.at(-1)?.unixMs ?? 0) : 0;
  for (const receipt of receipts) {
    const { table, round, bet, atUnixMs, status, record } = receipt;
    const hash = bytesToHex(entryLeafHash({ ...record, result: record.result ?? '' }));
    const id = idOf({ table, round, hash });
    const known = rounds.get(id);
    if (known?.receipt?.status === 'failed' || (!known && atUnixMs < oldestMs && status !== 'failed'))
      continue;
    const { staked = 0, payout = 0, withheld = false } = bet ?? known ?? {};
    rounds.set(id, {
      table,
      round,
      hash,
      unixMs: known?.unixMs ?? atUnixMs,
      staked,
      payout,
      withheld,
      receipt,
    });
  }
  return [...rounds.values()].sort((a, b) => b.unixMs - a.unixMs);
}
