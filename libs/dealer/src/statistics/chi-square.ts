/** Pearson's statistic. */
export function chiSquare(counts: Iterable<number>, expected: (cell: number) => number): number {
  let sum = 0;
  let cell = 0;
  for (const count of counts) {
    const mean = expected(cell++);
    sum += (count - mean) ** 2 / mean;
  }
  return sum;
}

/** The chance of a statistic at least this large, to about 1e-7, by the incomplete gamma function's series. */
export function chiSquareTail(statistic: number, degrees: number): number {
  const a = degrees / 2;
  const x = statistic / 2;
  if (x > a + 20 * Math.sqrt(a) + 50) return 0;

  let logGamma = degrees % 2 === 0 ? 0 : Math.log(Math.PI) / 2;
  for (let factor = a; factor > 0; factor--) logGamma += Math.log(factor);

  let term = Math.exp(a * Math.log(x) - x - logGamma);
  let below = 0;
  for (let next = a + 1; next <= x || term > 1e-17; next++) {
    below += term;
    term *= x / next;
  }
  return Math.max(0, 1 - below);
}
