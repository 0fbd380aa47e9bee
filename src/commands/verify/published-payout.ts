/**
 * What a bet of one chip gets, in hundredths, in floating point. The order of the operations decides which
 * payouts fall short. This one is a reconstruction that gives the published code's known shortfalls: 62 of
 * the 300 cases on 25 tiles, among them 1.74 for 1 mine and 11 picks.
 */
export function publishedPayout(size: number, mines: number, picks: number): bigint {
  let multiplier = 1;
  for (let pick = 0; pick < picks; pick++) multiplier *= 1 / (1 - mines / (size - pick));
  return BigInt(Math.floor(multiplier * 100 * 0.98));
}
