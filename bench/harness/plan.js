import { CONTENDERS } from '../contenders/catalog.js';

const each = (names, options) =>
  Object.fromEntries(names.map((contender) => [contender, { contender, ...options }]));
const seconds = (warmUp, measure) => ({ warmUpMs: 1000 * warmUp, measureMs: 1000 * measure });

/** What is measured. Each case of a part is one set of options for a file in scenarios/. */
export const PARTS = {
  rounds: (quick) => ({
    runs: quick ? 2 : 3,
    scenario: 'rounds',
    cases: each(Object.keys(CONTENDERS), quick ? seconds(7, 5) : seconds(12, 10)),
  }),
  fanOut: (quick) => ({
    runs: quick ? 2 : 3,
    scenario: 'fan-out',
    cases: each(['cutcard', 'colyseusMemory'], quick ? seconds(3, 5) : seconds(4, 8)),
  }),
  vrf: (quick) => ({
    runs: 3,
    scenario: 'vrf',
    cases: each(['cutcard', 'roamin'], { measureMs: quick ? 600 : 1_500 }),
  }),
};

const COMPARISON = ['rounds', 'fanOut', 'vrf'];

export function planOf({ quick, only = quick ? COMPARISON : Object.keys(PARTS) }) {
  return only.map((part) => ({ part, ...PARTS[part](quick) }));
}
