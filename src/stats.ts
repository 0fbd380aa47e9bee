import { Command } from 'commander';
import { InputError } from '#audit/input-error';
import { biasedDealer } from '#dealer/statistics/biased-dealer';
import { FALSE_ALARM_RATE, realDealer, testDealer, type Finding } from '#dealer/statistics/findings';
import { pastedInteger } from '#audit/pasted';
import { EXIT_USAGE, report, type OutputOptions } from './outcome.js';

interface StatsOptions extends OutputOptions {
  readonly seed: string;
  readonly samples: string;
  readonly biased?: boolean;
}

/** With fewer, a cell expects so few cards that the chi-square distribution no longer fits in its tail. */
const MIN_SAMPLES = 20_000;
const MAX_SAMPLES = 100_000_000;
const DECKS = [1, 4, 6, 8];
const BOARDS = [
  { size: 9, mines: 2 },
  { size: 25, mines: 3 },
  { size: 25, mines: 24 },
  { size: 64, mines: 10 },
];

function line(name: string, ...cells: (string | number)[]): string {
  return name.padEnd(46) + cells.map((cell) => String(cell).padStart(11)).join('');
}

function describeFinding({ name, tests, statistic, degrees, pValue, passed }: Finding): string {
  const p = pValue < 1e-6 ? '<0.000001' : pValue.toFixed(6);
  return line(name, tests, statistic.toFixed(1), degrees, p, passed ? 'ok' : 'FAILED');
}

function printReport(options: StatsOptions): void {
  const { seed } = options;
  const samples = pastedInteger('--samples', options.samples, MIN_SAMPLES, MAX_SAMPLES);
  console.error(`Dealing ${samples} shoes and boards of each kind from the seed ${JSON.stringify(seed)}`);
  const dealer = options.biased ? biasedDealer : realDealer;
  const findings = testDealer(dealer, { seed, samples, decks: DECKS, boards: BOARDS });
  const ok = findings.every(({ passed }) => passed);
  report(options, { ok, seed, samples, findings }, () => [
    line('', 'tests', 'chi-square', 'degrees', 'p'),
    ...findings.map(describeFinding),
    '',
    'A line gives the worst of its tests, with p multiplied by their number.',
    `A fair dealer fails this report for about 1 seed in ${1 / FALSE_ALARM_RATE}.`,
    ok ? 'OK: no bias found.' : 'FAILED: the lines marked show a bias.',
  ]);
}

const program = new Command('npm run stats --')
  .description('test shoes and Mines boards for bias: card by position, lane against lane, mine by tile')
  .option('--seed <text>', 'the same seed gives the same report', 'cutcard')
  .option('--samples <count>', 'shoes and boards of each kind', '100000')
  .option('--biased', 'test a shoe with a deliberate modulo bias, to see the report fail')
  .option('--json', 'print one JSON value')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT_USAGE))
  .parse();

try {
  printReport(program.opts<StatsOptions>());
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  program.error(`error: ${error.message}`);
}
