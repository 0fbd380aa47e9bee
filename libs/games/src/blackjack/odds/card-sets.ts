import { ACE, BEST_TOTAL, isSoft, TEN } from '../total.js';

export const VALUES: readonly number[] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];

/** How many cards there are of each value, indexed by value. Index 0 is unused. */
export type Counts = readonly number[];

/** Some cards, without their order or suits: all that the odds depend on. */
export interface CardSet {
  /** Five bits for each value's count, so the key of two sets together is the sum of their keys. */
  readonly key: number;
  readonly counts: Counts;
  readonly size: number;
  readonly hardTotal: number;
  readonly total: number;
  readonly soft: boolean;
}

export interface PlayerHand extends CardSet {
  /** The hand's place in `allHands`. */
  readonly index: number;
  /** The value of both cards of a pair, or 0. */
  readonly pair: number;
  /** The hand after one more card, indexed by its value. Missing if that busts. */
  readonly next: (PlayerHand | undefined)[];
}

export const NO_CARDS: CardSet = {
  key: 0,
  counts: [0, ...VALUES.map(() => 0)],
  size: 0,
  hardTotal: 0,
  total: 0,
  soft: false,
};

const KEYS = [0, ...VALUES.map((value) => 32 ** (value - 1))];

export function keyOf(value: number): number {
  return KEYS[value] ?? 0;
}

export function countOf(counts: Counts, value: number): number {
  return counts[value] ?? 0;
}

export function withCard(set: CardSet, value: number): CardSet {
  const counts = set.counts.with(value, countOf(set.counts, value) + 1);
  const hardTotal = set.hardTotal + value;
  const soft = isSoft(hardTotal, countOf(counts, ACE) > 0);
  const total = soft ? hardTotal + 10 : hardTotal;
  return { key: set.key + keyOf(value), counts, size: set.size + 1, hardTotal, total, soft };
}

export function fullShoe(decks: number): Counts {
  return [0, ...VALUES.map((value) => decks * (value === TEN ? 16 : 4))];
}

/** Every hand that is not bust, fewest cards first, from the empty one on. */
export function allHands(): PlayerHand[] {
  const hands: PlayerHand[] = [];
  const byKey = new Map<number, PlayerHand>();
  function add({ key, counts, size, hardTotal, total, soft }: CardSet): PlayerHand {
    const pair = size === 2 ? Math.max(0, counts.indexOf(2)) : 0;
    const hand = { key, counts, size, hardTotal, total, soft, index: hands.length, pair, next: [undefined] };
    hands.push(hand);
    byKey.set(key, hand);
    return hand;
  }
  add(NO_CARDS);
  for (const hand of hands) {
    for (let value = ACE; value <= Math.min(TEN, BEST_TOTAL - hand.hardTotal); value++) {
      hand.next.push(byKey.get(hand.key + keyOf(value)) ?? add(withCard(hand, value)));
    }
  }
  return hands;
}
