import { integerBetween, oneOf, readFields, trueOrFalse, type FieldChecks } from '../fields.js';
import { GameInputError } from '../game.js';

export interface BlackjackRules {
  readonly decks: number;
  readonly hitSoft17: boolean;
  readonly blackjackPays: '3:2' | '6:5';
  /** Without it, a dealer blackjack takes doubles and splits too. */
  readonly peek: boolean;
  readonly surrender: 'none' | 'late' | 'early';
  /** The ranges are hard totals. */
  readonly double: 'any' | '9-11' | '10-11';
  readonly doubleAfterSplit: boolean;
  readonly maxHands: number;
  /** Without it, split aces get one card and cannot double. */
  readonly hitSplitAces: boolean;
  readonly resplitAces: boolean;
  /** Ten and ace after a split is a blackjack: paid as one, and ties with the dealer's. */
  readonly splitBlackjack: boolean;
  readonly insurance: boolean;
}

export type PresetName = 'crypto-games' | 'classic';

export const PRESETS: Readonly<Record<PresetName, BlackjackRules>> = {
  'crypto-games': {
    decks: 4,
    hitSoft17: true,
    blackjackPays: '6:5',
    peek: false,
    surrender: 'early',
    double: 'any',
    doubleAfterSplit: true,
    maxHands: 2,
    hitSplitAces: true,
    resplitAces: false,
    splitBlackjack: true,
    insurance: false,
  },
  classic: {
    decks: 6,
    hitSoft17: false,
    blackjackPays: '3:2',
    peek: true,
    surrender: 'late',
    double: 'any',
    doubleAfterSplit: true,
    maxHands: 4,
    hitSplitAces: false,
    resplitAces: false,
    splitBlackjack: false,
    insurance: true,
  },
};

/** Bets are multiples of this many hundredths, which makes 6:5, 3:2 and halves exact. */
export const BET_STEP = 10;

const CHECKS: FieldChecks<BlackjackRules> = {
  decks: integerBetween(1, 8),
  hitSoft17: trueOrFalse,
  blackjackPays: oneOf('3:2', '6:5'),
  peek: trueOrFalse,
  surrender: oneOf('none', 'late', 'early'),
  double: oneOf('any', '9-11', '10-11'),
  doubleAfterSplit: trueOrFalse,
  maxHands: integerBetween(1, 4),
  hitSplitAces: trueOrFalse,
  resplitAces: trueOrFalse,
  splitBlackjack: trueOrFalse,
  insurance: trueOrFalse,
};

export function findPreset(name: string): BlackjackRules | undefined {
  return Object.hasOwn(PRESETS, name) ? PRESETS[name as PresetName] : undefined;
}

/** Missing fields come from `classic`. */
export function parseRules(input: unknown): BlackjackRules {
  const rules = readFields('rules', input, CHECKS, PRESETS.classic);
  if (rules.surrender === 'late' && !rules.peek) {
    throw new GameInputError(
      'surrender',
      'must be "early" or "none" when peek is false: "late" needs a peek',
    );
  }
  return rules;
}

/** What a blackjack wins on top of its stake. Dividing first keeps the largest stakes exact. */
export function blackjackWinnings(rules: BlackjackRules, stake: number): number {
  return rules.blackjackPays === '3:2' ? (stake / 2) * 3 : (stake / 5) * 6;
}

/** `upValue` counts an ace as 1. */
export function dealerPeeks(rules: BlackjackRules, upValue: number): boolean {
  return rules.peek && (upValue === 1 || upValue === 10);
}

export function dealerDraws(rules: BlackjackRules, total: number, soft: boolean): boolean {
  return total < 17 || (total === 17 && soft && rules.hitSoft17);
}

export function totalMayDouble(rules: BlackjackRules, total: number, soft: boolean): boolean {
  return rules.double === 'any' || (!soft && total <= 11 && total >= (rules.double === '9-11' ? 9 : 10));
}
