import { laneLength } from '#dealer/shoe';
import { dealerPeeks, totalMayDouble, type BlackjackRules } from './rules.js';
import { ACE, valueAt } from './total.js';
import { activeHand, type BlackjackMove, type BlackjackSeat, type BlackjackView, type Hand } from './view.js';

function isSplitAce(seat: BlackjackSeat, hand: Hand): boolean {
  return seat.hands.length > 1 && valueAt(hand, 0) === ACE;
}

export function mayDraw(rules: BlackjackRules, seat: BlackjackSeat, hand: Hand): boolean {
  return rules.hitSplitAces || !isSplitAce(seat, hand);
}

export function maySplit(rules: BlackjackRules, seat: BlackjackSeat, hand: Hand): boolean {
  return (
    hand.cards.length === 2 &&
    valueAt(hand, 0) === valueAt(hand, 1) &&
    seat.hands.length < rules.maxHands &&
    (rules.resplitAces || !isSplitAce(seat, hand))
  );
}

function mayDouble(rules: BlackjackRules, seat: BlackjackSeat, hand: Hand): boolean {
  return (
    hand.cards.length === 2 &&
    (seat.hands.length === 1 || rules.doubleAfterSplit) &&
    totalMayDouble(rules, hand.total, hand.soft)
  );
}

/** Whether early surrender is a step of its own, before the peek, and so no longer a move in play. */
export function hasSurrenderStep(view: BlackjackView): boolean {
  return view.rules.surrender === 'early' && dealerPeeks(view.rules, valueAt(view.dealer, 0));
}

function maySurrender(view: BlackjackView, seat: BlackjackSeat, hand: Hand): boolean {
  return (
    view.rules.surrender !== 'none' &&
    seat.hands.length === 1 &&
    hand.cards.length === 2 &&
    !hasSurrenderStep(view)
  );
}

/** The cards left in the seat's lane once each waiting split hand has had one. */
function spareCards(view: BlackjackView, seat: BlackjackSeat): number {
  // Four hands and the dealer hold at most 146 points, and one deck has 340: a lone seat cannot run out.
  if (view.seats.length === 1) return Infinity;
  const waitingHands = seat.hands.length - 1 - (seat.activeHand ?? 0);
  return laneLength(view.rules.decks, view.seats.length) - seat.cardsDrawn - waitingHands;
}

export function mustMove(view: BlackjackView, seat: BlackjackSeat): boolean {
  return view.step === 'play' ? seat.activeHand !== null : seat.offered;
}

export function legalMoves(view: BlackjackView, seat: BlackjackSeat): BlackjackMove[] {
  if (seat.offered) return [view.step === 'surrender' ? 'surrender' : 'insure', 'decline'];
  const hand = activeHand(seat);
  if (view.step !== 'play' || !hand) return [];

  const spare = spareCards(view, seat);
  const draws = spare >= 1 && mayDraw(view.rules, seat, hand);
  const moves: BlackjackMove[] = draws ? ['hit', 'stand'] : ['stand'];
  if (draws && mayDouble(view.rules, seat, hand)) moves.push('double');
  if (spare >= 2 && maySplit(view.rules, seat, hand)) moves.push('split');
  if (maySurrender(view, seat, hand)) moves.push('surrender');
  return moves;
}

export function moveCost(seat: BlackjackSeat, move: string): number {
  if (move === 'insure') return seat.bet / 2;
  return move === 'double' || move === 'split' ? seat.bet : 0;
}
