import type { SeatPayout } from '../game.js';
import { blackjackWinnings, type BlackjackRules } from './rules.js';
import { BEST_TOTAL, isTwoCard21 } from './total.js';
import type { BlackjackSeat, Dealer, Hand, HandResult } from './view.js';

export function handResult(hand: Hand, dealer: Dealer): HandResult {
  if (hand.status === 'surrendered') return 'surrender';
  if (hand.status === 'bust') return 'bust';
  if (hand.status === 'blackjack') return isTwoCard21(dealer) ? 'push' : 'blackjack';
  if (isTwoCard21(dealer)) return 'lose';
  if (dealer.total > BEST_TOTAL || hand.total > dealer.total) return 'win';
  return hand.total === dealer.total ? 'push' : 'lose';
}

/** Stake included. */
export function handPayout(rules: BlackjackRules, result: HandResult, stake: number): number {
  switch (result) {
    case 'blackjack':
      return stake + blackjackWinnings(rules, stake);
    case 'win':
      return stake * 2;
    case 'push':
      return stake;
    case 'surrender':
      return stake / 2;
    case 'lose':
    case 'bust':
      return 0;
  }
}

/** Stake included. */
export function insurancePayout(seat: BlackjackSeat, dealer: Dealer): number {
  return isTwoCard21(dealer) ? seat.insurance * 3 : 0;
}

export function seatPayout(seat: BlackjackSeat): SeatPayout {
  let staked = seat.insurance;
  let payout = seat.insurancePayout ?? 0;
  for (const hand of seat.hands) {
    staked += hand.stake;
    payout += hand.payout ?? 0;
  }
  return { seat: seat.seat, staked, payout };
}
