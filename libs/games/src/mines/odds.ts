import type { GameOdds } from '../game-odds.js';
import { requireSeat } from '../seats.js';
import { RETURN_PERCENT } from './payout.js';
import { CASH_OUT } from './round.js';
import type { MinesOptions, MinesRules } from './rules.js';
import type { MinesView } from './view.js';

export interface MinesStrategy {
  /** Cash out after this many safe picks. */
  readonly picks: number;
}

/** Every way to play returns the same, so these choices only make a bot pleasant to watch. */
const BOT_MINES = 3;
const BOT_PICKS = 3;
const TILE_STRIDE = 7;

export const minesOdds: GameOdds<MinesRules, MinesOptions, MinesView, MinesStrategy> = {
  analyse: () => ({ returnToPlayer: RETURN_PERCENT / 100, strategy: { picks: BOT_PICKS } }),
  suggestMove(strategy, view, seat, legalMoves) {
    const made = requireSeat(view.seats, seat).picks.length;
    if (made >= strategy.picks && legalMoves.includes(CASH_OUT)) return CASH_OUT;
    const picks = legalMoves.filter((move) => move !== CASH_OUT);
    return picks[((seat + made + 1) * TILE_STRIDE) % picks.length] ?? CASH_OUT;
  },
  suggestOptions: () => ({ mines: BOT_MINES }),
};
