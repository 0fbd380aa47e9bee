import type { CheckedRound } from './check-record.js';

export interface Paid {
  readonly seat: number;
  readonly staked: number;
  readonly payout: number;
  readonly withheld: boolean;
}

/** Undefined unless the round was settled with a bet of the player's. */
export function paidTo(
  { lock, ending, withheldSeats }: CheckedRound,
  player: string | undefined,
): Paid | undefined {
  if (ending.type === 'cancellation') return undefined;
  const seat = lock?.bets.find((bet) => bet.player === player)?.seat;
  const paid = ending.payouts.find((payout) => payout.seat === seat);
  return paid && { ...paid, withheld: withheldSeats.includes(paid.seat) };
}
