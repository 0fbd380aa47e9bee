import type { CheckedRound } from '#audit/check-record';
import { chips } from '../parts/chips.js';
import type { PastRound } from './past-rounds.js';

/** How a row of the service's list, which nobody signs, differs from the signed record. */
export function checkRow(row: PastRound, round: CheckedRound, player: string | undefined): string[] {
  const { commitment, lock, ending, withheldSeats } = round;
  if (commitment.table !== row.table || commitment.round !== row.round)
    return ['the service sent the record of another round'];
  const seat = lock?.bets.find((bet) => bet.player === player)?.seat;
  const paid = ending.type === 'result' ? ending.payouts.find((one) => one.seat === seat) : undefined;
  if (!paid) return ['the record holds no bet of yours'];
  return [
    paid.staked !== row.staked &&
      `your stake is listed as ${chips(row.staked)}, but the record has ${chips(paid.staked)}`,
    paid.payout !== row.payout &&
      `your payout is listed as ${chips(row.payout)}, but the record has ${chips(paid.payout)}`,
    withheldSeats.includes(paid.seat) !== row.withheld &&
      'the list and the record disagree on whether your bet was returned',
  ].filter((difference) => difference !== false);
}
