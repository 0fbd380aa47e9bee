import { dealerDraws, type BlackjackRules } from '../rules.js';
import { BEST_TOTAL } from '../total.js';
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

/** The exact chances of the dealer's endings under one up card, for any cards left in the shoe. */
export class DealerOdds {
  // Columns, not objects: `endings` is where the analysis spends its time.
  private readonly parents: Int32Array;
  private readonly values: Uint8Array;
  /** How many cards of the drawn value, and how many in all, the dealer had drawn before. */
  private readonly alikeBefore: Uint8Array;
  private readonly drawnBefore: Uint8Array;
  private readonly endingOf: Uint8Array;
  private readonly orders: Float64Array;
  private readonly chances: Float64Array;
  private readonly known = new Map<number, number[]>();

  constructor(rules: BlackjackRules, up: number) {
    const holdings = allHoldings(rules, up);
    this.parents = new Int32Array(holdings.map(({ parent }) => parent));
    this.values = new Uint8Array(holdings.map(({ drawn }) => drawn));
    this.alikeBefore = new Uint8Array(
      holdings.map(({ cards, drawn }) => countOf(cards.counts, drawn) - (drawn === up ? 2 : 1)),
    );
    this.drawnBefore = new Uint8Array(holdings.map(({ cards }) => cards.size - 2));
    this.endingOf = new Uint8Array(holdings.map(({ ending }) => ending));
    this.orders = new Float64Array(holdings.map(({ orders }) => orders));
    this.chances = new Float64Array(holdings.length).fill(1);
  }

  /**
   * The chance of beating the dealer with `hand` less that of losing, leaving out a dealer blackjack.
   * `shoe` still holds the hand's cards; `shoeKey` is the key of the cards already taken from it.
   */
  advantage(shoe: Counts, shoeKey: number, hand: CardSet): number {
    let endings = this.known.get(shoeKey + hand.key);
    if (!endings) {
      endings = this.endings(shoe.map((count, value) => count - countOf(hand.counts, value)));
      this.known.set(shoeKey + hand.key, endings);
    }
    let advantage = endings[BUST] ?? 0;
    for (let total = LOWEST_STAND; total <= BEST_TOTAL; total++) {
      advantage += Math.sign(hand.total - total) * (endings[total - LOWEST_STAND] ?? 0);
    }
    return advantage;
  }

  private endings(left: Counts): number[] {
    const { parents, values, alikeBefore, drawnBefore, endingOf, orders, chances } = this;
    const size = left.reduce((sum, count) => sum + count);
    const endings = new Array<number>(UNFINISHED + 1).fill(0);
    for (let index = 1; index < parents.length; index++) {
      const alike = (left[values[index] ?? 0] ?? 0) - (alikeBefore[index] ?? 0);
      const chance = (chances[parents[index] ?? 0] ?? 0) * (alike / (size - (drawnBefore[index] ?? 0)));
      chances[index] = chance;
      const ending = endingOf[index] ?? 0;
      endings[ending] = (endings[ending] ?? 0) + chance * (orders[index] ?? 0);
    }
    return endings;
  }
}
