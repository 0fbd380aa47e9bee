import { blackjack } from './blackjack/game.js';
import type { Game } from './game.js';
import { mines } from './mines/game.js';

const GAMES: readonly Game[] = [blackjack, mines];

export const GAME_NAMES: readonly string[] = GAMES.map((game) => game.name);

export function findGame(name: string): Game | undefined {
  return GAMES.find((game) => game.name === name);
}
