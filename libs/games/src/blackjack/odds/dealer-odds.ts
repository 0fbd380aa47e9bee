import { dealerDraws, type BlackjackRules } from '../rules.js';
import { BEST_TOTAL, TEN } from '../total.js';
import { countOf, keyOf, NO_CARDS, VALUES, withCard, type CardSet, type Counts } from './card-sets.js';

const LOWEST_STAND = 17;

/** An ending is a total from 17 to 21, less 17, or one of these. */
const BUST = 5;
const BLACKJACK = 6;
const UNFINISHED = 7;

/** A set of cards that the dealer can hold, and one way to reach it. */
interface Holding {
  readonly cards: CardSet;
  readonly parent: number;
  readonly drawn: number;
  readonly ending: number;
  /** In how many orders the dealer can draw these cards. Each order is as likely as any other. */
  orders: number;
}

function endingOf(rules: BlackjackRules, { total, soft, size }: CardSet): number {
  if (dealerDraws(rules, total, soft)) return UNFINISHED;
  if (total > BEST_TOTAL) return BUST;
  return total === BEST_TOTAL && size === 2 ? BLACKJACK : total - LOWEST_STAND;
}

/** Fewest cards first, so a holding's orders are all counted before it is drawn to. */
function allHoldings(rules: BlackjackRules, up: number): Holding[] {
  const holdings = [{ cards: withCard(NO_CARDS, up), parent: 0, drawn: up, ending: UNFINISHED, orders: 1 }];
  const byKey = new Map<number, Holding>();
  for (const [parent, { cards: held, ending, orders }] of holdings.entries()) {
    if (ending !== UNFINISHED) continue;
    for (const drawn of VALUES) {
      const known = byKey.get(held.key + keyOf(drawn));
      if (known) {
        known.orders += orders;
        continue;
      }
      const cards = withCard(held, drawn);
      const holding = { cards, parent, drawn, ending: endingOf(rules, cards), orders };
      holdings.push(holding);
      byKey.set(cards.key, holding);
    }
  }
  return holdings;
}

/** More than the cards that a dealer can draw, and so more than the cards of one value. */
const MAX_DRAWS = 16;

/** The exact chances of the dealer's endings under one up card, for any cards left in the shoe. */
export class DealerOdds {
  // Columns, not objects: `endings` is where the analysis spends its time.
  private readonly parents: Int32Array;
  /** Where in `alikeLeft` to find how many cards of the drawn value were left. */
  private readonly draws: Int32Array;
  /** Where in `orderings` to add the holding: by its ending and the number of cards drawn. */
  private readonly slots: Int32Array;
  private readonly orders: Float64Array;
  /** In how many ways the shoe's own cards can make one order of each holding. */
  private readonly ways: Float64Array;
  private readonly alikeLeft = new Float64Array((TEN + 1) * MAX_DRAWS);
  private readonly orderings = new Float64Array((UNFINISHED + 1) * MAX_DRAWS);
  private readonly known = new Map<number, number[]>();

  constructor(rules: BlackjackRules, up: number) {
    const holdings = allHoldings(rules, up);
    const alikeBefore = ({ cards, drawn }: Holding): number =>
      countOf(cards.counts, drawn) - (drawn === up ? 2 : 1);
    this.parents = new Int32Array(holdings.map(({ parent }) => parent));
    this.draws = new Int32Array(holdings.map((holding) => holding.drawn * MAX_DRAWS + alikeBefore(holding)));
    this.slots = new Int32Array(holdings.map(({ ending, cards }) => ending * MAX_DRAWS + cards.size - 1));
    this.orders = new Float64Array(holdings.map(({ orders }) => orders));
    this.ways = new Float64Array(holdings.length).fill(1);
  }

  /**
   * The chance of beating the dealer with `hand` less that of losing, leaving out a dealer blackjack.
   * `shoe` still holds the hand's cards; `shoeKey` is the key of the cards already taken from it.
   */
  advantage(shoe: Counts, shoeKey: number, hand: CardSet): number {
    let endings = this.known.get(shoeKey + hand.key);
    if (!endings) {
      endings = this.endings(shoe, hand);
      this.known.set(shoeKey + hand.key, endings);
    }
    let advantage = endings[BUST] ?? 0;
    for (let total = LOWEST_STAND; total <= BEST_TOTAL; total++) {
      advantage += Math.sign(hand.total - total) * (endings[total - LOWEST_STAND] ?? 0);
    }
    return advantage;
  }

  private endings(shoe: Counts, hand: CardSet): number[] {
    const { parents, draws, slots, orders, ways, alikeLeft, orderings } = this;
    let size = 0;
    for (const value of VALUES) {
      const left = countOf(shoe, value) - countOf(hand.counts, value);
      size += left;
      for (let gone = 0; gone < MAX_DRAWS; gone++) alikeLeft[value * MAX_DRAWS + gone] = left - gone;
    }

    orderings.fill(0);
    for (let index = 1; index < parents.length; index++) {
      const count = (ways[parents[index] ?? 0] ?? 0) * (alikeLeft[draws[index] ?? 0] ?? 0);
      ways[index] = count;
      const slot = slots[index] ?? 0;
      orderings[slot] = (orderings[slot] ?? 0) + count * (orders[index] ?? 0);
    }

    const endings: number[] = [];
    for (let ending = 0; ending <= BUST; ending++) {
      let chance = 0;
      for (let drawn = MAX_DRAWS - 1; drawn >= 1; drawn--) {
        chance = (chance + (orderings[ending * MAX_DRAWS + drawn] ?? 0)) / (size - drawn + 1);
      }
      endings.push(chance);
    }
    return endings;
  }
}
