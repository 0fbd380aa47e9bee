import { requireSeat } from '../../seats.js';
import { valueAt } from '../total.js';
import { activeHand, type BlackjackMove, type BlackjackView } from '../view.js';

/** Moves from best to worst. The last is `hit` or `stand`. */
export type Ranking = readonly BlackjackMove[];

/** Basic strategy against one up card. */
export interface StrategyColumn {
  /** By total. */
  readonly hard: Record<number, Ranking>;
  readonly soft: Record<number, Ranking>;
  /** By the value of either card, an ace being 1. */
  readonly pair: Record<number, Ranking>;
}

/** Plain JSON, keyed by the value of the dealer's up card, an ace being 1. */
export type BlackjackStrategy = Readonly<Record<number, StrategyColumn>>;

/** `pair` is the value of both cards of a pair, or 0. */
export function rankingFor(column: StrategyColumn, total: number, soft: boolean, pair: number): Ranking {
  return (pair > 0 ? column.pair[pair] : soft ? column.soft[total] : column.hard[total]) ?? [];
}

export function bestLegal(ranking: Ranking, legalMoves: readonly string[]): BlackjackMove {
  for (const move of ranking) if (legalMoves.includes(move)) return move;
  return 'stand';
}

export function basicMove(
  strategy: BlackjackStrategy,
  view: BlackjackView,
  seat: number,
  legalMoves: readonly string[],
): BlackjackMove {
  const column = strategy[valueAt(view.dealer, 0)];
  const hand = activeHand(requireSeat(view.seats, seat));
  // Insurance needs more than one ten in three, and a new shoe never has that after one hand's cards.
  if (view.step === 'insurance' || !column || !hand) return 'decline';

  const first = valueAt(hand, 0);
  const pair = hand.cards.length === 2 && first === valueAt(hand, 1) ? first : 0;
  const ranking = rankingFor(column, hand.total, hand.soft, pair);
  if (view.step === 'surrender') return ranking[0] === 'surrender' ? 'surrender' : 'decline';
  return bestLegal(ranking, legalMoves);
}
