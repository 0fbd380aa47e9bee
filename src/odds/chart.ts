import type { BlackjackStrategy, Ranking, StrategyColumn } from '#games/blackjack/odds/strategy';
import type { BlackjackMove } from '#games/blackjack/view';

const UP_CARDS = [2, 3, 4, 5, 6, 7, 8, 9, 10, 1];
const LABEL_WIDTH = 7;
const CELL_WIDTH = 4;

const LETTERS: Partial<Record<BlackjackMove, string>> = {
  hit: 'h',
  stand: 's',
  double: 'd',
  split: 'p',
  surrender: 'r',
};

function face(value: number): string {
  return value === 1 ? 'A' : String(value);
}

/** A split is always open to a first hand, so nothing after it is shown. */
function cell(ranking: Ranking): string {
  const shown = ranking.includes('split') ? ranking.slice(0, ranking.indexOf('split') + 1) : ranking;
  const letters = shown.map((move) => LETTERS[move]).join('');
  return letters.charAt(0).toUpperCase() + letters.slice(1);
}

function line(label: string, cells: readonly string[]): string {
  return (label.padEnd(LABEL_WIDTH) + cells.map((text) => text.padEnd(CELL_WIDTH)).join('')).trimEnd();
}

function section(strategy: BlackjackStrategy, title: string, kind: keyof StrategyColumn): string[] {
  const rows = kind === 'pair' ? UP_CARDS : Object.keys(strategy[1]?.[kind] ?? {}).map(Number);
  return [
    line(title, UP_CARDS.map(face)),
    ...rows.map((row) =>
      line(
        kind === 'pair' ? `${face(row)},${face(row)}` : String(row),
        UP_CARDS.map((up) => cell(strategy[up]?.[kind][row] ?? [])),
      ),
    ),
    '',
  ];
}

export function drawChart(strategy: BlackjackStrategy): string[] {
  return [
    ...section(strategy, 'Hard', 'hard'),
    ...section(strategy, 'Soft', 'soft'),
    ...section(strategy, 'Pair', 'pair'),
    "Columns are the dealer's up card. H hit, S stand, D double, P split, R surrender.",
    'A small letter is the move to make when the one before it is not allowed. Never take insurance.',
  ];
}
