import { ACE } from '../total.js';
import { countOf, VALUES } from './card-sets.js';
import type { Valuation } from './valuation.js';

/** What one split hand wins, in two parts that are each weighted by their chance. */
interface HandValue {
  /** Its second card is another of the split value, and the hand is played as it is. */
  readonly paired: number;
  readonly unpaired: number;
}

const NOTHING: HandValue = { paired: 0, unpaired: 0 };

/**
 * What splitting a pair wins on average, splitting again whenever it can, up to `handLimit` hands. It is exact.
 *
 * Cards that earlier hands draw do not change a later hand's average, except for what the number of hands gives
 * away: how many cards of the split value are gone (`alike`), and how many second cards were not (`unlike`).
 */
export function splitValue(valuation: Valuation, value: number, handLimit: number): number {
  const { rules, hands } = valuation.matchup;
  const maxHands = value === ACE && !rules.resplitAces ? 2 : handLimit;
  const inShoe = countOf(valuation.shoe, value);
  const half = hands[0]?.next[value];
  const dealt = new Map<number, HandValue>();

  function pairChance(alike: number, unlike: number): number {
    return Math.max(0, inShoe - alike) / (valuation.shoeSize - alike - unlike);
  }

  function dealHand(alike: number): HandValue {
    const rest = valuation.without(value, alike - 1);
    const parts = { paired: 0, unpaired: 0 };
    for (const second of VALUES) {
      const hand = half?.next[second];
      if (!half || !hand || rest.chance(half, second) <= 0) continue;
      parts[second === value ? 'paired' : 'unpaired'] +=
        rest.chance(half, second) * rest.afterSplit(hand, value);
    }
    return parts;
  }

  function handValue(alike: number, unlike: number): HandValue {
    if (alike > inShoe) return NOTHING;
    if (unlike === 0) {
      const known = dealt.get(alike) ?? dealHand(alike);
      dealt.set(alike, known);
      return known;
    }
    // Removing an unseen card changes nothing, and that card is either alike or unlike: solve for unlike.
    const chance = pairChance(alike, unlike - 1);
    const either = handValue(alike, unlike - 1);
    const ifAlike = handValue(alike + 1, unlike - 1);
    return {
      paired: (either.paired - chance * ifAlike.paired) / (1 - chance),
      unpaired: (either.unpaired - chance * ifAlike.unpaired) / (1 - chance),
    };
  }

  /** Each hand began with a card of the split value, and each one finished so far drew an unlike card. */
  function remaining(handCount: number, finished: number): number {
    if (finished === handCount || handCount > inShoe) return 0;
    const { paired, unpaired } = handValue(handCount, finished);
    if (handCount === maxHands) return (handCount - finished) * (paired + unpaired);
    const chance = pairChance(handCount, finished);
    return (
      unpaired +
      chance * remaining(handCount + 1, finished) +
      (1 - chance) * remaining(handCount, finished + 1)
    );
  }

  return remaining(2, 0);
}
