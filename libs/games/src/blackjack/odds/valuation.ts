import { blackjackWinnings, totalMayDouble, type BlackjackRules } from '../rules.js';
import { ACE, BEST_TOTAL, TEN } from '../total.js';
import type { BlackjackMove } from '../view.js';
import { countOf, keyOf, type Counts, type PlayerHand } from './card-sets.js';
import type { DealerOdds } from './dealer-odds.js';
import { bestLegal, rankingFor, type StrategyColumn } from './strategy.js';

/** What stays the same for every hand against one up card. */
export interface Matchup {
  readonly rules: BlackjackRules;
  readonly up: number;
  readonly dealer: DealerOdds;
  readonly column: StrategyColumn;
  readonly hands: readonly PlayerHand[];
}

const HIT_OR_STAND: readonly BlackjackMove[] = ['hit', 'stand'];
const HIT_STAND_OR_DOUBLE: readonly BlackjackMove[] = ['hit', 'stand', 'double'];

/**
 * What hands win on average, in bets, when they are dealt from one shoe and played by `matchup.column`.
 *
 * The order of unseen cards does not matter, so the hole card is treated as drawn last. Where the dealer peeks,
 * a dealer blackjack counts as 0 here, since no move would have been made: `lostToPeek` accounts for it once.
 */
export class Valuation {
  readonly shoeSize: number;
  private readonly played: Float64Array;

  /** `shoeKey` is the key of the cards taken from `shoe` besides the up card. */
  constructor(
    readonly matchup: Matchup,
    readonly shoe: Counts,
    private readonly shoeKey = 0,
  ) {
    this.shoeSize = shoe.reduce((sum, count) => sum + count);
    this.played = new Float64Array(matchup.hands.length).fill(NaN);
  }

  without(value: number, count: number): Valuation {
    const shoe = this.shoe.with(value, countOf(this.shoe, value) - count);
    return new Valuation(this.matchup, shoe, this.shoeKey + count * keyOf(value));
  }

  /** The chance that the hand's next card has this value. */
  chance(hand: PlayerHand, value: number): number {
    return (countOf(this.shoe, value) - countOf(hand.counts, value)) / (this.shoeSize - hand.size);
  }

  lostToPeek(hand: PlayerHand): number {
    return this.matchup.rules.peek ? this.dealerBlackjack(hand) : 0;
  }

  blackjack(hand: PlayerHand): number {
    return blackjackWinnings(this.matchup.rules, 1) * (1 - this.dealerBlackjack(hand));
  }

  stand(hand: PlayerHand): number {
    const advantage = this.matchup.dealer.advantage(this.shoe, this.shoeKey, hand);
    return this.matchup.rules.peek ? advantage : advantage - this.dealerBlackjack(hand);
  }

  hit(hand: PlayerHand): number {
    return this.draw(hand, false);
  }

  double(hand: PlayerHand): number {
    return 2 * this.draw(hand, true);
  }

  /** Early surrender also saves half of what the peek would have taken. */
  surrender(hand: PlayerHand): number {
    const peeked = this.lostToPeek(hand);
    return this.matchup.rules.surrender === 'early' ? peeked - 0.5 : -0.5 * (1 - peeked);
  }

  /** A two-card hand that came of splitting cards of `value`, and is not split again. */
  afterSplit(hand: PlayerHand, value: number): number {
    const { rules } = this.matchup;
    if (hand.total === BEST_TOTAL && rules.splitBlackjack) return this.blackjack(hand);
    if (value === ACE && !rules.hitSplitAces) return this.stand(hand);
    const doubles = rules.doubleAfterSplit && totalMayDouble(rules, hand.total, hand.soft);
    return this.follow(hand, doubles ? HIT_STAND_OR_DOUBLE : HIT_OR_STAND);
  }

  private follow(hand: PlayerHand, legalMoves: readonly BlackjackMove[]): number {
    const move = bestLegal(rankingFor(this.matchup.column, hand.total, hand.soft, hand.pair), legalMoves);
    if (move === 'double') return this.double(hand);
    return move === 'hit' ? this.hit(hand) : this.stand(hand);
  }

  private playOn(hand: PlayerHand): number {
    const known = this.played[hand.index] ?? NaN;
    return Number.isNaN(known) ? (this.played[hand.index] = this.follow(hand, HIT_OR_STAND)) : known;
  }

  private draw(hand: PlayerHand, thenStand: boolean): number {
    let sum = 0;
    for (let value = ACE; value <= TEN; value++) {
      const chance = this.chance(hand, value);
      if (chance <= 0) continue;
      const next = hand.next[value];
      if (!next) sum -= chance * (this.matchup.rules.peek ? 1 - this.dealerBlackjack(hand, value) : 1);
      else sum += chance * (thenStand ? this.stand(next) : this.playOn(next));
    }
    return sum;
  }

  /** The chance of a dealer blackjack once the hand, and a card that busts it if given, have been dealt. */
  private dealerBlackjack(hand: PlayerHand, bustValue = 0): number {
    const { up } = this.matchup;
    if (up !== ACE && up !== TEN) return 0;
    const hole = ACE + TEN - up;
    const left = countOf(this.shoe, hole) - countOf(hand.counts, hole) - (bustValue === hole ? 1 : 0);
    return left / (this.shoeSize - hand.size - (bustValue > 0 ? 1 : 0));
  }
}
