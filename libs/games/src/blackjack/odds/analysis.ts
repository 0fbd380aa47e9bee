import { totalMayDouble, type BlackjackRules } from '../rules.js';
import { BEST_TOTAL } from '../total.js';
import type { BlackjackMove } from '../view.js';
import { allHands, countOf, fullShoe, VALUES, type PlayerHand } from './card-sets.js';
import { DealerOdds } from './dealer-odds.js';
import { splitValue } from './split.js';
import { rankingFor, type BlackjackStrategy, type StrategyColumn } from './strategy.js';
import { Valuation, type Matchup } from './valuation.js';

export interface BlackjackAnalysis {
  /** The average loss for each unit first bet, with basic strategy and a new shoe every round. */
  readonly houseEdge: number;
  readonly strategy: BlackjackStrategy;
}

type PlayMove = Exclude<BlackjackMove, 'insure' | 'decline'>;

/** The weight of a path that the strategy does not take: enough to fill a row that nothing else reaches. */
const OFF_PATH = 1e-9;

/** Splitting again repeats the choice that made the pair, so it cannot rescue a split that trails by this many bets. */
const RESPLIT_MARGIN = 0.05;

/** Hands that share a row of the chart, each row after all the rows that a hit leads to. */
function groupByRow(hands: readonly PlayerHand[]): PlayerHand[][] {
  const rows = new Map<string, PlayerHand[]>();
  for (const hand of hands.toSorted((one, other) => other.hardTotal - one.hardTotal)) {
    if (hand.size < 2 || hand.total === BEST_TOTAL || hand.pair > 0) continue;
    const name = `${hand.total} ${hand.soft}`;
    const row = rows.get(name) ?? [];
    row.push(hand);
    rows.set(name, row);
  }
  return [...rows.values()];
}

function firstMove(column: StrategyColumn, hand: PlayerHand): BlackjackMove | undefined {
  const ranking = rankingFor(column, hand.total, hand.soft, hand.pair);
  return hand.size === 2 ? ranking[0] : ranking.at(-1);
}

/** The chance of holding each hand, by the strategy so far. With none yet, every hand is hit. */
function reachChances(valuation: Valuation): Float64Array {
  const { hands, column } = valuation.matchup;
  const chances = new Float64Array(hands.length);
  chances[0] = 1;
  for (const hand of hands) {
    const held = chances[hand.index] ?? 0;
    if (held === 0 || hand.total === BEST_TOTAL) continue;
    const onward = (firstMove(column, hand) ?? 'hit') === 'hit' ? held : held * OFF_PATH;
    hand.next.forEach((next, value) => {
      if (next) chances[next.index] = (chances[next.index] ?? 0) + onward * valuation.chance(hand, value);
    });
  }
  return chances;
}

function moveValue(valuation: Valuation, hand: PlayerHand, move: PlayMove): number {
  return move === 'split'
    ? splitValue(valuation, hand.pair, valuation.matchup.rules.maxHands)
    : valuation[move](hand);
}

function weightedValue(
  valuation: Valuation,
  row: PlayerHand[],
  move: PlayMove,
  weigh: (hand: PlayerHand) => number,
): number {
  let sum = 0;
  for (const hand of row) if (weigh(hand) > 0) sum += weigh(hand) * moveValue(valuation, hand, move);
  return sum;
}

/** Chooses between hit and stand for the whole row, then puts before it the two-card moves that do better. */
function rankRow(valuation: Valuation, row: PlayerHand[], reach: Float64Array): PlayMove[] {
  const { rules, column } = valuation.matchup;
  const held = (hand: PlayerHand): number => reach[hand.index] ?? 0;
  const facing = (hand: PlayerHand): number => {
    const move = firstMove(column, hand) ?? 'hit';
    return move === 'hit' || move === 'stand' ? held(hand) : held(hand) * OFF_PATH;
  };
  const last =
    weightedValue(valuation, row, 'hit', facing) > weightedValue(valuation, row, 'stand', facing)
      ? 'hit'
      : 'stand';

  const openings = row.filter((hand) => hand.size === 2);
  const moves: PlayMove[] = [last];
  if (openings.some((hand) => totalMayDouble(rules, hand.total, hand.soft))) moves.push('double');
  if (openings.length > 0 && rules.surrender !== 'none') moves.push('surrender');
  return rank(moves, (move) => weightedValue(valuation, openings, move, held));
}

/** Best first, leaving out whatever is worse than hitting or standing. */
function rank(moves: readonly PlayMove[], value: (move: PlayMove) => number): PlayMove[] {
  const ranked = moves
    .map((move) => ({ move, value: value(move) }))
    .sort((one, other) => other.value - one.value)
    .map(({ move }) => move);
  return ranked.slice(0, ranked.findIndex((move) => move === 'hit' || move === 'stand') + 1);
}

/** Fills the column, weighting each hand by how often the column as it was before reaches it. */
function improve(valuation: Valuation, rows: PlayerHand[][], pairs: PlayerHand[]): void {
  const { column } = valuation.matchup;
  const reach = reachChances(valuation);
  for (const row of rows) {
    const [hand] = row;
    if (hand) column[hand.soft ? 'soft' : 'hard'][hand.total] = rankRow(valuation, row, reach);
  }
  for (const hand of pairs) {
    column.pair[hand.pair] = rankRow(valuation, [hand], reach);
  }
}

/** Comes last: split hands are played by the rest of the column. */
function addSplit(valuation: Valuation, hand: PlayerHand): void {
  const { rules, column } = valuation.matchup;
  const ranking = rankingFor(column, hand.total, hand.soft, hand.pair) as PlayMove[];
  const unsplit = Math.max(valuation.hit(hand), valuation.stand(hand));
  if (rules.maxHands === 1 || splitValue(valuation, hand.pair, 2) < unsplit - RESPLIT_MARGIN) return;
  column.pair[hand.pair] = rank([...ranking, 'split'], (move) => moveValue(valuation, hand, move));
}

/** What the first two cards win on average against this up card. */
function openingValue(valuation: Valuation): number {
  const { hands, column } = valuation.matchup;
  const reach = reachChances(valuation);
  let sum = 0;
  for (const hand of hands.filter(({ size }) => size === 2)) {
    const move = firstMove(column, hand) as PlayMove | undefined;
    const value = move
      ? moveValue(valuation, hand, move) - valuation.lostToPeek(hand)
      : valuation.blackjack(hand);
    sum += (reach[hand.index] ?? 0) * value;
  }
  return sum;
}

/** Derives the basic strategy (by total, or by pair) and its exact house edge, from the rules alone. */
export function analyseBlackjack(rules: BlackjackRules): BlackjackAnalysis {
  const hands = allHands();
  const rows = groupByRow(hands);
  const pairs = hands.filter(({ pair }) => pair > 0);
  const full = fullShoe(rules.decks);
  const strategy: Record<number, StrategyColumn> = {};
  let houseEdge = 0;
  for (const up of VALUES) {
    const column: StrategyColumn = { hard: {}, soft: {}, pair: {} };
    const matchup: Matchup = { rules, up, dealer: new DealerOdds(rules, up), column, hands };
    const shoe = full.with(up, countOf(full, up) - 1);
    // The first pass only has a guess at how often each hand is held; the second has a strategy to go by.
    improve(new Valuation(matchup, shoe), rows, pairs);
    const valuation = new Valuation(matchup, shoe);
    improve(valuation, rows, pairs);
    for (const hand of pairs) addSplit(valuation, hand);
    houseEdge -= (countOf(full, up) / (valuation.shoeSize + 1)) * openingValue(valuation);
    strategy[up] = column;
  }
  return { houseEdge, strategy };
}
