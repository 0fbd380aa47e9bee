import { drawMines } from '../board.js';
import { CARDS_PER_DECK, rankOf } from '../card.js';
import { lanePosition, Shoe } from '../shoe.js';
import { sha256Hex } from '#primitives';
import { chiSquare, chiSquareTail } from './chi-square.js';

/** What is under test. */
export interface Dealer {
  shoe(serverSeed: string, clientSeed: string, decks: number): Pick<Shoe, 'card'>;
  board(random: string, size: number, mines: number): readonly number[];
}

export const realDealer: Dealer = {
  shoe: (serverSeed, clientSeed, decks) => new Shoe(serverSeed, clientSeed, decks),
  board: drawMines,
};

export interface Plan {
  readonly seed: string;
  /** Shoes of each number of decks, and boards of each kind. */
  readonly samples: number;
  readonly decks: readonly number[];
  readonly boards: readonly { readonly size: number; readonly mines: number }[];
}

export interface Finding {
  readonly name: string;
  /** How many chi-square tests it sums up. The other figures are those of the worst. */
  readonly tests: number;
  readonly statistic: number;
  readonly degrees: number;
  /** Multiplied by the number of tests (Bonferroni), up to 1. */
  readonly pValue: number;
  readonly passed: boolean;
}

/** The most that the chance can be of a fair dealer failing anything in a report. */
export const FALSE_ALARM_RATE = 0.001;

type Measured = Omit<Finding, 'passed'>;

const RANKS = 13;
const SEATS = 7;

function worstOf(name: string, statistics: readonly number[], degrees: number): Measured {
  const statistic = Math.max(...statistics);
  const pValue = Math.min(1, chiSquareTail(statistic, degrees) * statistics.length);
  return { name, tests: statistics.length, statistic, degrees, pValue };
}

function tally(counts: Uint32Array, cell: number): void {
  counts[cell] = (counts[cell] ?? 0) + 1;
}

function rowsOf(counts: Uint32Array, width: number): Uint32Array[] {
  return Array.from({ length: counts.length / width }, (_, row) =>
    counts.subarray(row * width, (row + 1) * width),
  );
}

/** Every two of the opening cards at a full table that lie in different lanes, as shoe positions. */
function openingPairs(): [number, number][] {
  const cards = [0, 1].flatMap((index) =>
    Array.from({ length: SEATS + 1 }, (_, lane) => ({ lane, position: lanePosition(SEATS, lane, index) })),
  );
  return cards.flatMap((first) =>
    cards
      .filter(({ lane }) => lane > first.lane)
      .map((second): [number, number] => [first.position, second.position]),
  );
}

function measureShoes(dealer: Dealer, { seed, samples }: Plan, decks: number): Measured[] {
  const size = decks * CARDS_PER_DECK;
  const pairs = openingPairs();
  const byPosition = new Uint32Array(size * size);
  const byPair = new Uint32Array(pairs.length * RANKS * RANKS);
  for (let sample = 0; sample < samples; sample++) {
    const shoe = dealer.shoe(sha256Hex(`${seed}/shoe/${decks}/${sample}`), 'same-every-round', decks);
    for (let position = 0; position < size; position++)
      tally(byPosition, position * size + shoe.card(position));
    pairs.forEach(([first, second], pair) => {
      tally(byPair, (pair * RANKS + rankOf(shoe.card(first))) * RANKS + rankOf(shoe.card(second)));
    });
  }

  const positions = rowsOf(byPosition, size).map((row) => chiSquare(row, () => samples / size));
  // A shoe holds each card once, which fixes the column sums and widens the statistic by size / (size − 1).
  const whole = (positions.reduce((sum, statistic) => sum + statistic) * (size - 1)) / size;
  const perRank = size / RANKS;
  const expectedPairs = (cell: number): number => {
    const sameRank = Math.floor(cell / RANKS) === cell % RANKS;
    return (samples * perRank * (sameRank ? perRank - 1 : perRank)) / (size * (size - 1));
  };
  const lanes = rowsOf(byPair, RANKS * RANKS).map((row) => chiSquare(row, expectedPairs));
  return [
    worstOf(`${decks}-deck shoe: card by position, whole shoe`, [whole], (size - 1) ** 2),
    worstOf(`${decks}-deck shoe: card by position, each position`, positions, size - 1),
    worstOf(`${decks}-deck shoe: lane against lane`, lanes, RANKS * RANKS - 1),
  ];
}

function measureBoards(dealer: Dealer, { seed, samples }: Plan, size: number, mines: number): Measured[] {
  const byTile = new Uint32Array(size);
  const byDraw = new Uint32Array(mines * size);
  for (let sample = 0; sample < samples; sample++) {
    dealer.board(sha256Hex(`${seed}/board/${size}/${mines}/${sample}`), size, mines).forEach((tile, draw) => {
      tally(byTile, tile);
      tally(byDraw, draw * size + tile);
    });
  }
  // Mines never share a tile, which narrows the statistic by (size − mines) / (size − 1).
  const tiles = (chiSquare(byTile, () => (samples * mines) / size) * (size - 1)) / (size - mines);
  const draws = rowsOf(byDraw, size).map((row) => chiSquare(row, () => samples / size));
  return [
    worstOf(`${mines} of ${size} tiles: mine by tile`, [tiles], size - 1),
    worstOf(`${mines} of ${size} tiles: mine by tile, each draw`, draws, size - 1),
  ];
}

/** The same plan always gives the same findings. */
export function testDealer(dealer: Dealer, plan: Plan): Finding[] {
  const measured = [
    ...plan.decks.flatMap((decks) => measureShoes(dealer, plan, decks)),
    ...plan.boards.flatMap(({ size, mines }) => measureBoards(dealer, plan, size, mines)),
  ];
  return measured.map((finding) => ({
    ...finding,
    passed: finding.pValue >= FALSE_ALARM_RATE / measured.length,
  }));
}
