import { CONTENDERS } from '../contenders/catalog.js';

const each = (names, options) =>
  Object.fromEntries(names.map((contender) => [contender, { contender, ...options }]));
const seconds = (warmUp, measure) => ({ warmUpMs: 1000 * warmUp, measureMs: 1000 * measure });

const DURABLE = Object.keys(CONTENDERS).filter((name) => !CONTENDERS[name].options?.inMemory);

/** What is measured. Each case of a part is one set of options for a file in scenarios/. */
export const PARTS = {
  rounds: (quick) => ({
    runs: quick ? 2 : 3,
    scenario: 'rounds',
    cases: quick ? each(DURABLE, seconds(6, 4)) : each(Object.keys(CONTENDERS), seconds(10, 20)),
  }),
  fanOut: (quick) => ({
    runs: quick ? 2 : 3,
    scenario: 'fan-out',
    // For a while after the crowd has joined, V8 is busy compiling, or giving memory back.
    cases: quick
      ? each(['cutcard', 'colyseusDurable'], seconds(6, 6))
      : each(['cutcard', 'colyseusDurable', 'colyseusMemory'], seconds(25, 15)),
  }),
  vrf: (quick) => ({
    runs: 3,
    scenario: 'vrf',
    cases: each(['cutcard', 'roamin'], { measureMs: quick ? 600 : 1_500 }),
  }),
  rules: () => ({ runs: 1, scenario: 'rules', cases: { alone: seconds(5, 5) } }),
  games: () => ({
    runs: 1,
    scenario: 'rounds',
    cases: {
      blackjackVrf: { scheme: 'vrf', ...seconds(10, 8) },
      minesVrf: { game: 'mines', scheme: 'vrf', ...seconds(10, 8) },
    },
  }),
  seated: () => ({
    runs: 1,
    scenario: 'seated',
    // The load collects its garbage seldom and on few threads, since it shares the machine.
    nodeFlags: ['--no-parallel-scavenge', '--heap-growing-percent=1000'],
    // The larger one is long enough to take in several of the gateway's full collections.
    cases: {
      1_000: { players: 1_000, ...seconds(15, 15) },
      10_000: { players: 10_000, ...seconds(20, 130) },
    },
  }),
  manyTables: () => ({
    runs: 1,
    scenario: 'many-tables',
    cases: { 500: { tables: 500 }, 5_000: { tables: 5_000 }, watched: { tables: 5_000, watched: true } },
  }),
  rush: () => ({ runs: 1, scenario: 'rush', cases: { 500: { players: 500 }, 5_000: { players: 5_000 } } }),
  history: () => ({
    runs: 1,
    scenario: 'history',
    cases: { 100_000: { rounds: 100_000 }, 1_000_000: { rounds: 1_000_000 } },
  }),
  commands: () => ({ runs: 3, scenario: 'commands', cases: { cutcard: {} } }),
};

const COMPARISON = ['rounds', 'fanOut', 'vrf'];

export function planOf({ quick, only = quick ? COMPARISON : Object.keys(PARTS) }) {
  return only.map((part) => ({ part, ...PARTS[part](quick) }));
}
