import { checkField, integerBetween, oneOf, readFields, type FieldChecks } from '../fields.js';
import { GameInputError, type TableLimits } from '../game.js';
import { payoutAfter } from './payout.js';

export interface MinesRules {
  /** The number of tiles on the square board. */
  readonly size: number;
  /** The most that one seat is paid in a round, in hundredths of a chip. */
  readonly maxPayout: number;
}

export interface MinesOptions {
  readonly mines: number;
}

export const BOARD_SIZES: readonly number[] = [9, 16, 25, 36, 49, 64];

export const DEFAULT_RULES: MinesRules = { size: 25, maxPayout: 100_000_000 };

const CHECKS: FieldChecks<MinesRules> = {
  size: oneOf(...BOARD_SIZES),
  maxPayout: integerBetween(1, Number.MAX_SAFE_INTEGER),
};

export function parseRules(input: unknown): MinesRules {
  return readFields('rules', input, CHECKS, DEFAULT_RULES);
}

function checkAmount(field: string, amount: number, rules: MinesRules, mines: number): void {
  checkField(field, amount, integerBetween(1, rules.maxPayout));
  const firstPayout = payoutAfter(amount, rules.size, mines, 1);
  if (firstPayout > rules.maxPayout) {
    throw new GameInputError(
      field,
      `is too large when mines is ${mines}: one pick would pay ${firstPayout}, and maxPayout is ${rules.maxPayout}`,
    );
  }
}

export function checkLimits(rules: MinesRules, { seats, minBet, maxBet }: TableLimits): void {
  // All the seats' payouts must add up exactly.
  checkField('maxPayout', rules.maxPayout, integerBetween(1, Math.floor(Number.MAX_SAFE_INTEGER / seats)));
  checkAmount('minBet', minBet, rules, 1);
  checkAmount('maxBet', maxBet, rules, 1);
}

export function parseBet(rules: MinesRules, amount: number, input: unknown): MinesOptions {
  const options = readFields<MinesOptions>('options', input, { mines: integerBetween(1, rules.size - 1) });
  checkAmount('amount', amount, rules, options.mines);
  return options;
}
