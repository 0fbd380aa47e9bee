import { bytesToHex } from '@noble/hashes/utils.js';
import type { Command } from 'commander';
import { drawMines, hashFraction, mineHash, tilePosition } from '#dealer/board';
import { payoutAfter } from '#games/mines/payout';
import { showChips } from '../../chips.js';
import { report, UsageError } from '../../outcome.js';
import { pastedHex, pastedInteger } from './pasted.js';
import type { ProofCheck } from './proof.js';
import { publishedPayout } from './published-payout.js';
import { addProofOptions, type ProofOptions } from './vrf.js';
import { row, verdict } from './working.js';

interface MinesOptions extends ProofOptions {
  readonly mines: string;
  readonly size: string;
}

interface Payout {
  readonly picks: number;
  readonly exact: bigint;
  readonly published: bigint;
}

const MAX_TILES = 100;
const ONE_CHIP = 100;

function hasProof({ publicKey, proof, request, requestHex }: ProofOptions): boolean {
  return (publicKey ?? proof ?? request ?? requestHex) !== undefined;
}

async function findRandom(options: ProofOptions): Promise<ProofCheck> {
  if (hasProof(options)) return (await import('./proof.js')).checkProof(options);
  if (options.random === undefined) {
    throw new UsageError('give --random, or a proof with --public-key, --proof and --request');
  }
  const random = pastedHex('--random', options.random, 32);
  return { random, problems: [], working: [row('Random', random)] };
}

function listPayouts(size: number, mines: number): Payout[] {
  return Array.from({ length: size - mines }, (_, index) => ({
    picks: index + 1,
    exact: payoutAfter(ONE_CHIP, size, mines, index + 1),
    published: publishedPayout(size, mines, index + 1),
  }));
}

/** Most JSON readers would round a larger number without a word. */
function toJson(hundredths: bigint): number | string {
  return hundredths <= Number.MAX_SAFE_INTEGER ? Number(hundredths) : String(hundredths);
}

function describeDraws(random: string, size: number, mines: readonly number[]): string[] {
  const draws = mines.map((tile, mine) => {
    const hash = mineHash(random, mine);
    const fraction = hashFraction(hash);
    const counts = [size - mine, tilePosition(fraction, size - mine), tile].map((n) =>
      String(n).padStart(10),
    );
    return `${String(mine).padStart(4)}  ${bytesToHex(hash.subarray(0, 8))}  ${fraction.toFixed(6)}  ${counts.join('')}`;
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
  const size = pastedInteger('--size', options.size, 2, MAX_TILES);
  const count = pastedInteger('--mines', options.mines, 1, size - 1);
  const { random, problems, working } = await findRandom(options);
  const mines = random === null ? [] : drawMines(random, size, count);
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
    random === null
      ? []
      : [describeDraws(random, size, mines), describeBoard(size, mines), describePayouts(payouts)];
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
