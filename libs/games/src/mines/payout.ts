/** The share of a fair payout that a cash-out returns, in percent. */
export const RETURN_PERCENT = 98;

/**
 * What a bet pays after that many safe picks, stake included. Rounded down once, at the end: floating point
 * would pay a hundredth too little wherever the exact payout is a whole number.
 */
export function payoutAfter(bet: number | bigint, size: number, mines: number, picks: number): bigint {
  if (picks < 0 || picks > size - mines) {
    throw new RangeError(`picks must be from 0 to ${size - mines}, not ${picks}`);
  }
  let numerator = BigInt(bet) * BigInt(RETURN_PERCENT);
  let denominator = 100n;
  for (let pick = 0; pick < picks; pick++) {
    numerator *= BigInt(size - pick);
    denominator *= BigInt(size - pick - mines);
  }
  return numerator / denominator;
}
