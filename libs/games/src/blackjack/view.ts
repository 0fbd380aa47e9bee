import type { SeatBet } from '../game.js';
import type { BlackjackRules } from './rules.js';
import type { Cards } from './total.js';

export type BlackjackMove = 'hit' | 'stand' | 'double' | 'split' | 'surrender' | 'insure' | 'decline';

/** In order. `surrender` and `insurance` come only where they are offered. */
export type BlackjackStep = 'deal' | 'surrender' | 'insurance' | 'play' | 'over';

export type HandResult = 'blackjack' | 'win' | 'push' | 'lose' | 'bust' | 'surrender';

export interface Hand extends Cards {
  stake: number;
  doubled: boolean;
  /** An `open` hand is being played, or is a split hand that waits for its second card. */
  status: 'open' | 'stood' | 'blackjack' | 'bust' | 'surrendered';
  /** Null until the hand is settled. */
  result: HandResult | null;
  /** Stake included. Null until the hand is settled. */
  payout: number | null;
}

export interface BlackjackSeat {
  readonly seat: number;
  readonly lane: number;
  readonly bet: number;
  hands: Hand[];
  /** The index of the first open hand, or null when all are finished. */
  activeHand: number | null;
  cardsDrawn: number;
  /** Whether the seat has yet to answer the offer of early surrender or insurance. */
  offered: boolean;
  /** The insurance stake, or 0. */
  insurance: number;
  /** Stake included. Null unless insurance was taken and has been settled. */
  insurancePayout: number | null;
}

export interface Dealer extends Cards {
  /** Whether a card lies face down. It is in neither `cards` nor `total`. */
  holeHidden: boolean;
}

/** Absent values are null, never undefined, so that a view is the same after a trip through JSON. */
export interface BlackjackView {
  readonly rules: BlackjackRules;
  step: BlackjackStep;
  readonly dealer: Dealer;
  readonly seats: BlackjackSeat[];
}

export type BlackjackEvent =
  | { readonly type: 'step'; readonly step: BlackjackStep }
  | { readonly type: 'card'; readonly seat: number; readonly hand: number; readonly card: string }
  | { readonly type: 'up-card' | 'hole-card' | 'dealer-card'; readonly card: string }
  | { readonly type: 'move'; readonly seat: number; readonly hand: number; readonly move: BlackjackMove }
  | { readonly type: 'peek'; readonly blackjack: boolean }
  | {
      readonly type: 'result';
      readonly seat: number;
      readonly hand: number;
      readonly result: HandResult;
      readonly payout: number;
    }
  | { readonly type: 'insurance-result'; readonly seat: number; readonly payout: number };

export function emptyHand(stake: number): Hand {
  return {
    cards: [],
    total: 0,
    soft: false,
    stake,
    doubled: false,
    status: 'open',
    result: null,
    payout: null,
  };
}

export function openView(rules: BlackjackRules, bets: readonly SeatBet[]): BlackjackView {
  return {
    rules,
    step: 'deal',
    dealer: { cards: [], total: 0, soft: false, holeHidden: false },
    seats: bets.map(({ seat, amount }, lane) => ({
      seat,
      lane,
      bet: amount,
      hands: [emptyHand(amount)],
      activeHand: 0,
      cardsDrawn: 0,
      offered: false,
      insurance: 0,
      insurancePayout: null,
    })),
  };
}

export function cloneView(view: BlackjackView, events?: readonly BlackjackEvent[]): BlackjackView {
  const mayChange = ({ seat }: BlackjackSeat): boolean =>
    events?.some((event) => ('seat' in event ? event.seat === seat : event.type === 'step')) ?? true;
  return {
    ...view,
    dealer: { ...view.dealer, cards: view.dealer.cards.slice() },
    seats: view.seats.map((seat) =>
      mayChange(seat)
        ? { ...seat, hands: seat.hands.map((hand) => ({ ...hand, cards: hand.cards.slice() })) }
        : seat,
    ),
  };
}

export function activeHand(seat: BlackjackSeat): Hand | undefined {
  return seat.activeHand === null ? undefined : seat.hands[seat.activeHand];
}
