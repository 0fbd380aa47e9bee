const over = (part, figure, peer) => (results) =>
  results[part]?.[peer] && results[part].cutcard[figure].median / results[part][peer][figure].median;
const under = (part, figure, peer) => (results) => results[part] && 1 / over(part, figure, peer)(results);

/** Each is a ratio of medians, and higher is better for Cutcard. */
const RATIOS = {
  usualRecipe: { target: 2, of: over('rounds', 'roundsPerCpuSecond', 'usualRecipe') },
  boardgameIo: { target: 2, of: over('rounds', 'roundsPerCpuSecond', 'boardgameIo') },
  colyseusDurable: { target: 2, of: over('rounds', 'roundsPerCpuSecond', 'colyseusDurable') },
  colyseusMemory: { of: over('rounds', 'roundsPerCpuSecond', 'colyseusMemory') },
  fanOutColyseus: { target: 1.5, of: over('fanOut', 'deliveriesPerCpuSecond', 'colyseusDurable') },
  fanOutColyseusMemory: { of: over('fanOut', 'deliveriesPerCpuSecond', 'colyseusMemory') },
  vrfProve: { target: 10, of: under('vrf', 'proveUs', 'roamin') },
  vrfVerify: { target: 10, of: under('vrf', 'verifyUs', 'roamin') },
};

export function ratiosOf(results) {
  const ratios = Object.entries(RATIOS).map(([name, { of }]) => [name, of(results)]);
  return Object.fromEntries(ratios.filter(([, ratio]) => ratio !== undefined));
}

export const show = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 }).format;

function describeRatio([name, ratio]) {
  const { target } = RATIOS[name];
  const verdict = target ? `target ${target}×, ${ratio >= target ? 'met' : 'missed'}` : 'for reference';
  return `  ${name.padEnd(26)}${`${ratio.toFixed(2)}×`.padStart(10)}  ${verdict}`;
}

function describeFigure([name, { median, min, max }]) {
  const spread = min === max ? '' : `  ${show(min)} to ${show(max)}`;
  return `  ${name.padEnd(26)}${show(median).padStart(10)}${spread}`;
}

export function describe({ ratios, machine, results }) {
  const { node, processor, cores, loadBefore } = machine;
  const figures = Object.entries(results).flatMap(([part, cases]) =>
    Object.entries(cases).flatMap(([name, summary]) => [
      `\n${part}: ${name}`,
      ...Object.entries(summary).map(describeFigure),
    ]),
  );
  const compared = Object.entries(ratios).map(describeRatio);
  return [
    `Node ${node}, ${cores} cores, ${processor}, load ${loadBefore.toFixed(1)} at the start`,
    'Each figure is a median, followed by the lowest and highest run.',
    ...figures,
    ...(compared.length > 0 ? ['\nCutcard against its peers', ...compared] : []),
  ].join('\n');
}
