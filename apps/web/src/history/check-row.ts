import type { CheckedRound } from '#audit/check-record';
import { paidTo } from '#audit/paid';
import { chips } from '../parts/chips.js';
import type { PastRound } from './past-rounds.js';

/** How a row of the service's list, which nobody signs, differs from the signed record. */
export function checkRow(row: PastRound, round: CheckedRound, player: string | undefined): string[] {
  const { commitment } = round;
  if (commitment.table !== row.table || commitment.round !== row.round)
    return ['the service sent the record of another round'];
  const paid = paidTo(round, player);
  if (!paid) return ['the record holds no bet of yours'];
  return [
    paid.staked !== row.staked &&
      `your stake is listed as ${chips(row.staked)}, but the record has ${chips(paid.staked)}`,
    paid.payout !== row.payout &&
      `your payout is listed as ${chips(row.payout)}, but the record has ${chips(paid.payout)}`,
    paid.withheld !== row.withheld && 'the list and the record disagree on whether your bet was returned',
  ].filter((difference) => difference !== false);
}
