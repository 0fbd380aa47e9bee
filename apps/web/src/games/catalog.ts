import { blackjackView } from './blackjack/view.js';
import type { GameView } from './game-view.js';
import { minesView } from './mines/view.js';

const VIEWS = new Map<string, unknown>([
  ['blackjack', blackjackView],
  ['mines', minesView],
]);

/** A table's rules, options and play are those of the game that it names. */
export function gameView(game: string): GameView {
  if (!VIEWS.has(game)) throw new Error(`The page has no view of the game ${JSON.stringify(game)}`);
  return VIEWS.get(game) as GameView;
}
