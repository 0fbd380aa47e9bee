import { cardName } from '#dealer/card';
import { lanePosition } from '#dealer/shoe';
import { illegalMove, requireSeat } from '../seats.js';
import { applyEvent } from './apply.js';
import { hasSurrenderStep, legalMoves, mustMove } from './moves.js';
import { dealerDraws, dealerPeeks } from './rules.js';
import { handPayout, handResult, insurancePayout } from './settlement.js';
import { ACE, cardValue, TEN, valueAt } from './total.js';
import {
  activeHand,
  type BlackjackEvent,
  type BlackjackMove,
  type BlackjackSeat,
  type BlackjackView,
} from './view.js';

/** What the rules need of a shoe: the number of the card at a position. */
export interface BlackjackDeal {
  card(position: number): number;
}

interface Turn {
  readonly view: BlackjackView;
  readonly shoe: BlackjackDeal;
  readonly events: BlackjackEvent[];
}

function emit(turn: Turn, event: BlackjackEvent): void {
  applyEvent(turn.view, event);
  turn.events.push(event);
}

/** A lone seat shares the shoe with the dealer: two cards each, then the seat's draws, then the dealer's. */
function nextSeatCard({ view, shoe }: Turn, { lane, cardsDrawn }: BlackjackSeat): string {
  const seats = view.seats.length;
  if (seats > 1) return cardName(shoe.card(lanePosition(seats, lane, cardsDrawn)));
  return cardName(shoe.card(cardsDrawn < 2 ? cardsDrawn : cardsDrawn + 2));
}

function nextDealerCard({ view, shoe }: Turn): string {
  const seats = view.seats.length;
  const index = view.dealer.cards.length;
  if (seats > 1) return cardName(shoe.card(lanePosition(seats, seats, index)));
  return cardName(shoe.card(index + (index < 2 ? 2 : (view.seats[0]?.cardsDrawn ?? 0))));
}

function dealTo(turn: Turn, seat: BlackjackSeat): void {
  emit(turn, { type: 'card', seat: seat.seat, hand: seat.activeHand ?? 0, card: nextSeatCard(turn, seat) });
}

function isAnyHandUndecided(view: BlackjackView): boolean {
  return view.seats.some((seat) => seat.hands.some((hand) => hand.status === 'stood'));
}

function finish(turn: Turn): void {
  const { rules, dealer, seats } = turn.view;
  emit(turn, { type: 'hole-card', card: nextDealerCard(turn) });
  if (isAnyHandUndecided(turn.view)) {
    while (dealerDraws(rules, dealer.total, dealer.soft)) {
      emit(turn, { type: 'dealer-card', card: nextDealerCard(turn) });
    }
  }
  for (const seat of seats) {
    if (seat.insurance > 0) {
      emit(turn, { type: 'insurance-result', seat: seat.seat, payout: insurancePayout(seat, dealer) });
    }
    let index = 0;
    for (const hand of seat.hands) {
      const result = handResult(hand, dealer);
      const payout = handPayout(rules, result, hand.stake);
      emit(turn, { type: 'result', seat: seat.seat, hand: index++, result, payout });
    }
  }
  emit(turn, { type: 'step', step: 'over' });
}

/** Peeks where the rules say so, and tells whether that found a blackjack. */
function peek(turn: Turn): boolean {
  const upValue = valueAt(turn.view.dealer, 0);
  if (!dealerPeeks(turn.view.rules, upValue)) return false;
  const blackjack = upValue + cardValue(nextDealerCard(turn)) === ACE + TEN;
  emit(turn, { type: 'peek', blackjack });
  return blackjack;
}

function nextStep(turn: Turn): void {
  const { view } = turn;
  if (view.step === 'deal' && hasSurrenderStep(view)) {
    emit(turn, { type: 'step', step: 'surrender' });
  } else if (
    (view.step === 'deal' || view.step === 'surrender') &&
    view.rules.insurance &&
    valueAt(view.dealer, 0) === ACE
  ) {
    emit(turn, { type: 'step', step: 'insurance' });
  } else if (view.step === 'play' || peek(turn)) {
    finish(turn);
  } else {
    emit(turn, { type: 'step', step: 'play' });
  }
}

/** A step ends only when every seat has answered, so nobody decides after the peek has shown. */
function playOn(turn: Turn): BlackjackEvent[] {
  const { view } = turn;
  while (view.step !== 'over' && !view.seats.some((seat) => mustMove(view, seat))) nextStep(turn);
  return turn.events;
}

export function startRound(view: BlackjackView, shoe: BlackjackDeal): BlackjackEvent[] {
  const turn: Turn = { view, shoe, events: [] };
  for (const seat of view.seats) dealTo(turn, seat);
  for (const seat of view.seats) dealTo(turn, seat);
  emit(turn, { type: 'up-card', card: nextDealerCard(turn) });
  return playOn(turn);
}

export function playMove(
  view: BlackjackView,
  shoe: BlackjackDeal,
  seatNumber: number,
  asked: string,
): BlackjackEvent[] {
  const seat = requireSeat(view.seats, seatNumber);
  const move = asked as BlackjackMove;
  if (!legalMoves(view, seat).includes(move)) throw illegalMove(seatNumber);

  const turn: Turn = { view, shoe, events: [] };
  emit(turn, { type: 'move', seat: seatNumber, hand: seat.activeHand ?? 0, move });
  if (move === 'hit' || move === 'double') dealTo(turn, seat);
  // A split hand's second card can finish it, and then the next split hand needs its own.
  while (activeHand(seat)?.cards.length === 1) dealTo(turn, seat);
  return playOn(turn);
}
