import type { Command } from 'commander';
import { pastedHex } from '#audit/pasted';
import { listPayouts, pastedBoard, type Payout } from '#audit/published-board';
import { traceMines, type MineStep } from '#audit/trace';
import { showChips } from '../../chips.js';
import { report, UsageError } from '../../outcome.js';
import type { WorkedProof } from './proof.js';
import { addProofOptions, type ProofOptions } from './vrf.js';
import { flagOf, row, verdict } from './working.js';

interface MinesOptions extends ProofOptions {
  readonly mines: string;
  readonly size: string;
}

function hasProof({ publicKey, proof, request, requestHex }: ProofOptions): boolean {
  return (publicKey ?? proof ?? request ?? requestHex) !== undefined;
}

async function findRandom(options: ProofOptions): Promise<WorkedProof> {
  if (hasProof(options)) return (await import('./proof.js')).workProof(options);
  if (options.random === undefined) {
    throw new UsageError('give --random, or a proof with --public-key, --proof and --request');
  }
  const random = pastedHex('--random', options.random, 32);
  return { random, problems: [], working: [row('Random', random)] };
}

/** Most JSON readers would round a larger number without a word. */
function toJson(hundredths: bigint): number | string {
  return hundredths <= Number.MAX_SAFE_INTEGER ? Number(hundredths) : String(hundredths);
}

function describeDraws(steps: readonly MineStep[]): string[] {
  const draws = steps.map(({ bytes, fraction, tilesLeft, position, tile }, mine) => {
    const counts = [tilesLeft, position, tile].map((count) => String(count).padStart(10));
    return `${String(mine).padStart(4)}  ${bytes}  ${fraction.toFixed(6)}  ${counts.join('')}`;
  });
  return [
    'Mine i comes from BLAKE2b-512("<random>-<i>"), whose first 8 bytes are a little-endian fraction.',
    '   i  first 8 bytes     fraction  tiles left  position      tile',
    ...draws,
  ];
}

function describeBoard(size: number, mines: readonly number[]): string[] {
  const side = Math.ceil(Math.sqrt(size));
  const cells = Array.from({ length: size }, (_, tile) =>
    (mines.includes(tile) ? `[${tile}]` : `${tile} `).padStart(5),
  );
  const rows = Array.from({ length: Math.ceil(size / side) }, (_, index) =>
    cells
      .slice(index * side, (index + 1) * side)
      .join('')
      .trimEnd(),
  );
  return ['Board, with mines in [brackets]', ...rows];
}

function describePayouts(payouts: readonly Payout[]): string[] {
  const width = Math.max(...payouts.map(({ exact }) => showChips(exact).length));
  return [
    'Safe picks, and what a bet of 1 chip pays',
    ...payouts.map(({ picks, exact, published }) => {
      const line = `${String(picks).padStart(4)}  ${showChips(exact).padStart(width)}`;
      if (published === exact) return line;
      const gap =
        published < exact ? `${showChips(exact - published)} less` : `${showChips(published - exact)} more`;
      return `${line}  floating-point payout code gives ${showChips(published)}, ${gap}`;
    }),
  ];
}

async function verifyMines(options: MinesOptions): Promise<void> {
  const { size, count } = pastedBoard(options, flagOf);
  const { random, problems, working } = await findRandom(options);
  const steps = random === null ? [] : traceMines(random, size, count);
  const mines = steps.map(({ tile }) => tile);
  const payouts = listPayouts(size, count);
  const outcome = {
    ok: problems.length === 0,
    random,
    size,
    mines,
    payouts: payouts.map(({ exact }) => toJson(exact)),
    floatingPointDifferences: payouts
      .filter(({ exact, published }) => exact !== published)
      .map(({ picks, exact, published }) => ({ picks, exact: toJson(exact), published: toJson(published) })),
    problems,
  };
  const sections =
    random === null ? [] : [describeDraws(steps), describeBoard(size, mines), describePayouts(payouts)];
  report(options, outcome, () => [
    ...working,
    ...sections.flatMap((section) => ['', ...section]),
    ...verdict(
      problems,
      hasProof(options)
        ? 'OK: the proof is valid, and its random value draws this board.'
        : 'This random value draws this board. Add --public-key, --proof and --request to check where it came from.',
    ),
  ]);
}

export function register(verify: Command): void {
  const command = verify
    .command('mines')
    .description('draw the Mines board that a random value or a VRF proof makes, and list its payouts')
    .requiredOption('--mines <count>', 'the number of mines')
    .option('--size <tiles>', 'the number of tiles: 25 for 5 by 5', '25');
  addProofOptions(command, { required: false })
    .addHelpText(
      'after',
      `
Give --random, a proof, or both. Tiles count from 0, row by row. With --json, payouts are in hundredths of a
chip, and one of 2^53 or more is a string of digits. Exit status: 0 fine, 1 a check failed, 2 bad usage.

Examples:
  cutcard verify mines --mines 3 --random ${'5eed'.repeat(16)}
  cutcard verify mines --mines 3 --public-key "$KEY" --proof "$PROOF" --request "$REQUEST"`,
    )
    .action(verifyMines);
}
