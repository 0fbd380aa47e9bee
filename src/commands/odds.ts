import { randomBytes } from 'node:crypto';
import { InvalidArgumentError, type Command } from 'commander';
import { checkSeats } from '#games/blackjack/game';
import { analyseBlackjack } from '#games/blackjack/odds/analysis';
import { estimate, type Batch } from '#games/blackjack/odds/simulation';
import type { BlackjackStrategy } from '#games/blackjack/odds/strategy';
import type { BlackjackRules } from '#games/blackjack/rules';
import { drawChart } from '../odds/chart.js';
import { loadRules, orUsageError, PRESET_NAMES } from '../odds/load-rules.js';
import { report, UsageError, type OutputOptions } from '../outcome.js';

interface OddsOptions extends OutputOptions {
  readonly rules: string;
  readonly simulate?: number;
  readonly seats?: number;
  readonly seed?: string;
}

interface Simulated {
  readonly rounds: number;
  readonly seats: number;
  readonly seed: string;
  readonly houseEdgePercent: number;
  readonly standardErrorPercent: number;
  /** By the processor time of all threads, so that other programs on the machine do not change it. */
  readonly roundsPerCpuSecond: number;
}

interface Odds {
  readonly ok: true;
  readonly rules: BlackjackRules;
  readonly houseEdgePercent: number;
  readonly returnToPlayerPercent: number;
  readonly simulated?: Simulated;
  readonly strategy: BlackjackStrategy;
}

/** Keeps the simulation's sums exact. A standard error needs two rounds. */
const MAX_ROUNDS = 10_000_000_000;
const MIN_ROUNDS = 2;

function parseCount(text: string, least: number, most: number): number {
  const grouped = /^\s*\d{1,3}([,_]\d{3})+\s*$/.test(text);
  const count = Number(grouped ? text.replace(/[,_]/g, '') : text);
  if (Number.isInteger(count) && count >= least && count <= most) return count;
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
}

async function runSimulation(plan: Omit<Batch, 'firstRound'>): Promise<Simulated> {
  const { simulate } = await import('../odds/simulate.js');
  const before = process.cpuUsage();
  const { houseEdge, standardError } = estimate(await simulate(plan), plan.seats);
  const { user, system } = process.cpuUsage(before);
  return {
    rounds: plan.rounds,
    seats: plan.seats,
    seed: plan.seed,
    houseEdgePercent: houseEdge * 100,
    standardErrorPercent: standardError * 100,
    roundsPerCpuSecond: Math.round((plan.rounds * 1e6) / (user + system)),
  };
}

function describeSimulation(simulated: Simulated): string[] {
  const { rounds, seats, seed, houseEdgePercent, standardErrorPercent, roundsPerCpuSecond } = simulated;
  return [
    `Simulated:        ${houseEdgePercent.toFixed(3)}% ± ${standardErrorPercent.toFixed(3)} (one standard error)`,
    `${rounds.toLocaleString('en')} rounds at ${roundsPerCpuSecond.toLocaleString('en')} a second per core.`,
    `Repeat them with --seats ${seats} --seed ${JSON.stringify(seed)}.`,
  ];
}

function describeOdds(odds: Odds): string[] {
  return [
    ...Object.entries(odds.rules).map(([field, value]) => `${field.padEnd(18)}${String(value)}`),
    '',
    ...drawChart(odds.strategy),
    '',
    `Return to player: ${odds.returnToPlayerPercent.toFixed(3)}%`,
    `House edge:       ${odds.houseEdgePercent.toFixed(3)}% of the first bet`,
    ...(odds.simulated ? describeSimulation(odds.simulated) : []),
  ];
}

async function run(options: OddsOptions): Promise<void> {
  const { simulate: rounds, seats = 1, seed = randomBytes(8).toString('hex') } = options;
  if (rounds === undefined && (options.seats ?? options.seed) !== undefined) {
    throw new UsageError('--seats and --seed need --simulate');
  }
  const rules = await loadRules(options.rules);
  orUsageError('--', () => {
    checkSeats(rules, seats);
  });
  const { houseEdge, strategy } = analyseBlackjack(rules);
  const simulated =
    rounds === undefined ? undefined : await runSimulation({ rules, strategy, seats, seed, rounds });
  const houseEdgePercent = houseEdge * 100;
  report<Odds>(
    options,
    { ok: true, rules, houseEdgePercent, returnToPlayerPercent: 100 - houseEdgePercent, simulated, strategy },
    describeOdds,
  );
}

export function register(program: Command): void {
  program
    .command('odds')
    .description('Compute the basic strategy and the house edge of any blackjack rules')
    .requiredOption('--rules <name|file>', `a preset (${PRESET_NAMES}) or a JSON file of rules`)
    .option('--simulate <rounds>', 'also play this many rounds with the real shoe and rules', (text) =>
      parseCount(text, MIN_ROUNDS, MAX_ROUNDS),
    )
    .option('--seats <count>', 'seats in the simulation; two or more draw from lanes (default: 1)', (text) =>
      parseCount(text, 1, 15),
    )
    .option('--seed <text>', 'repeat a simulation (default: a random seed)')
    .option('--json', 'print one JSON value')
    .action(run);
}
