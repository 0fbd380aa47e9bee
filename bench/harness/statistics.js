/** The nearest-rank quantile. Null if there are no values. */
export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1] ?? null;
}

export function median(values) {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** For each figure of some runs: its median, lowest and highest. */
export function summarise(runs) {
  const figures = Object.keys(runs[0]).filter((name) => runs.every((run) => typeof run[name] === 'number'));
  return Object.fromEntries(
    figures.map((name) => {
      const values = runs.map((run) => run[name]);
      return [name, { median: median(values), min: Math.min(...values), max: Math.max(...values) }];
    }),
  );
}
