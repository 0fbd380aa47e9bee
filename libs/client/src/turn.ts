import type { TableView } from '#protocol/table-view';
import { gameNamed, liveBetAt, movesBy, seatOf } from '#table/view';
import type { Part } from './evidence.js';

export interface Turn {
  readonly seat: number;
  /** The legal moves that the seat can pay for. */
  readonly moves: readonly string[];
  /** The game's view. */
  readonly play: unknown;
}

/** Undefined unless the player has a bet in the open round. */
export function partOf(view: TableView, player: string | undefined): Part | undefined {
  const seat = player === undefined ? undefined : seatOf(view, player);
  const bet = seat && liveBetAt(view.round, seat.seat);
  return bet && { seat: bet.seat, staked: bet.staked, moveCount: movesBy(view.round, bet.seat) };
}

/** Undefined unless the player has a move to make. */
export function turnOf(view: TableView, player: string | undefined): Turn | undefined {
  const taken = player === undefined ? undefined : seatOf(view, player);
  const play = view.round?.play;
  if (!taken || play === undefined) return undefined;
  const { seat, stack } = taken;
  if (typeof liveBetAt(view.round, seat)?.moveDeadline !== 'number') return undefined;
  const game = gameNamed(view.config.game);
  const moves = game.legalMoves(play, seat).filter((move) => game.cost(play, seat, move) <= stack);
  return moves.length > 0 ? { seat, moves, play } : undefined;
}
