import { payoutAfter } from '#games/mines/payout';
import type { FieldName } from './input-error.js';
import { pastedInteger } from './pasted.js';

export interface BoardValues {
  readonly mines: string;
  readonly size: string;
}

/** For a bet of one chip, in hundredths. */
export interface Payout {
  readonly picks: number;
  readonly exact: bigint;
  readonly published: bigint;
}

const MAX_TILES = 100;
const ONE_CHIP = 100;

/** Throws `InputError`. */
export function pastedBoard(values: BoardValues, name: FieldName): { size: number; count: number } {
  const size = pastedInteger(name('size'), values.size, 2, MAX_TILES);
  return { size, count: pastedInteger(name('mines'), values.mines, 1, size - 1) };
}

/**
 * What a bet of one chip gets, in hundredths, in floating point. The order of the operations decides which
 * payouts fall short. This one is a reconstruction that gives the published code's known shortfalls: 62 of
 * the 300 cases on 25 tiles, among them 1.74 for 1 mine and 11 picks.
 */
function publishedPayout(size: number, mines: number, picks: number): bigint {
  let multiplier = 1;
  for (let pick = 0; pick < picks; pick++) multiplier *= 1 / (1 - mines / (size - pick));
  return BigInt(Math.floor(multiplier * 100 * 0.98));
}

export function listPayouts(size: number, mines: number): Payout[] {
  return Array.from({ length: size - mines }, (_, index) => ({
    picks: index + 1,
    exact: payoutAfter(ONE_CHIP, size, mines, index + 1),
    published: publishedPayout(size, mines, index + 1),
  }));
}
