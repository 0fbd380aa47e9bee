/**
 * What a bet of one chip gets, in hundredths, from the floating-point arithmetic published with the Mines
 * scheme. The order of the operations decides which payouts fall short, so it must stay as it is.
 */
export function publishedPayout(size: number, mines: number, picks: number): bigint {
  let multiplier = 1;
  for (let pick = 0; pick < picks; pick++) multiplier *= 1 / (1 - mines / (size - pick));
  return BigInt(Math.floor(multiplier * 100 * 0.98));
}
