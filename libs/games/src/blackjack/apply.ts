import { GameInputError } from '../game.js';
import { requireSeat } from '../seats.js';
import { mayDraw, maySplit, moveCost } from './moves.js';
import type { BlackjackRules } from './rules.js';
import { addCard, BEST_TOTAL, isTwoCard21 } from './total.js';
import {
  emptyHand,
  type BlackjackEvent,
  type BlackjackMove,
  type BlackjackSeat,
  type BlackjackStep,
  type BlackjackView,
  type Hand,
} from './view.js';

function requireHand(seat: BlackjackSeat, index: number): Hand {
  const hand = seat.hands[index];
  if (!hand) throw new GameInputError('hand', `${index} is not one of seat ${seat.seat}'s hands`);
  return hand;
}

function statusAfterCard(rules: BlackjackRules, seat: BlackjackSeat, hand: Hand): Hand['status'] {
  if (hand.cards.length < 2) return 'open';
  if (hand.total > BEST_TOTAL) return 'bust';
  if (isTwoCard21(hand) && (seat.hands.length === 1 || rules.splitBlackjack)) return 'blackjack';
  if (hand.total === BEST_TOTAL || hand.doubled) return 'stood';
  return mayDraw(rules, seat, hand) || maySplit(rules, seat, hand) ? 'open' : 'stood';
}

function setStatus(seat: BlackjackSeat, index: number, status: Hand['status']): void {
  requireHand(seat, index).status = status;
  if (status !== 'open') seat.activeHand = index + 1 < seat.hands.length ? index + 1 : null;
}

function applyMove(seat: BlackjackSeat, index: number, move: BlackjackMove): void {
  const hand = requireHand(seat, index);
  seat.offered = false;
  switch (move) {
    case 'stand':
      setStatus(seat, index, 'stood');
      break;
    case 'surrender':
      setStatus(seat, index, 'surrendered');
      break;
    case 'double':
      hand.stake += moveCost(seat, move);
      hand.doubled = true;
      break;
    case 'split': {
      const halves = hand.cards.map((card) => {
        const half = emptyHand(seat.bet);
        addCard(half, card);
        return half;
      });
      seat.hands.splice(index, 1, ...halves);
      break;
    }
    case 'insure':
      seat.insurance = moveCost(seat, move);
      break;
    case 'hit':
    case 'decline':
      break;
  }
}

function applyStep(view: BlackjackView, step: BlackjackStep): void {
  view.step = step;
  for (const seat of view.seats) {
    const { status } = requireHand(seat, 0);
    // A blackjack has stood by itself and cannot surrender, but it can be insured.
    seat.offered =
      step === 'surrender' ? status === 'open' : step === 'insurance' && status !== 'surrendered';
  }
}

/** The only code that changes a view, so a server's view and a client's cannot drift apart. */
export function applyEvent(view: BlackjackView, event: BlackjackEvent): void {
  switch (event.type) {
    case 'step':
      applyStep(view, event.step);
      break;
    case 'card': {
      const seat = requireSeat(view.seats, event.seat);
      const hand = requireHand(seat, event.hand);
      addCard(hand, event.card);
      seat.cardsDrawn += 1;
      setStatus(seat, event.hand, statusAfterCard(view.rules, seat, hand));
      break;
    }
    case 'up-card':
    case 'hole-card':
    case 'dealer-card':
      addCard(view.dealer, event.card);
      view.dealer.holeHidden = event.type === 'up-card';
      break;
    case 'move':
      applyMove(requireSeat(view.seats, event.seat), event.hand, event.move);
      break;
    case 'result': {
      const seat = requireSeat(view.seats, event.seat);
      const hand = requireHand(seat, event.hand);
      // A peeked blackjack ends the round before the hand is played.
      if (hand.status === 'open') setStatus(seat, event.hand, 'stood');
      hand.result = event.result;
      hand.payout = event.payout;
      break;
    }
    case 'insurance-result':
      requireSeat(view.seats, event.seat).insurancePayout = event.payout;
      break;
    case 'peek':
      break;
  }
}
