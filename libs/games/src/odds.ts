import { blackjack } from './blackjack/game.js';
import { blackjackOdds } from './blackjack/odds/index.js';
import type { Analysis, GameOdds } from './game-odds.js';
import { GameInputError, type Game } from './game.js';
import { mines } from './mines/game.js';
import { minesOdds } from './mines/odds.js';
import { illegalMove } from './seats.js';

export type { Analysis } from './game-odds.js';

const ENTRIES: readonly { readonly game: Game; readonly odds: GameOdds }[] = [
  { game: blackjack, odds: blackjackOdds },
  { game: mines, odds: minesOdds },
];

function entryFor(name: string): (typeof ENTRIES)[number] {
  const entry = ENTRIES.find(({ game }) => game.name === name);
  if (entry) return entry;
  throw new GameInputError('game', `must be ${ENTRIES.map(({ game }) => game.name).join(' or ')}`);
}

/** Computes for a few tenths of a second for blackjack: a server or a page calls it in a worker. */
export function analyse(name: string, rules: unknown): Analysis {
  const { game, odds } = entryFor(name);
  return odds.analyse(game.parseRules(rules));
}

/** The strategy's choice among `legalMoves`. Leave out any move that the seat cannot pay for. */
export function suggestMove(
  name: string,
  strategy: unknown,
  view: unknown,
  seat: number,
  legalMoves: readonly string[],
): string {
  if (legalMoves.length === 0) throw illegalMove(seat);
  return entryFor(name).odds.suggestMove(strategy, view, seat, legalMoves);
}

/** Options for a bot's bet. */
export function suggestOptions(name: string, rules: unknown): unknown {
  const { game, odds } = entryFor(name);
  return odds.suggestOptions(game.parseRules(rules));
}
