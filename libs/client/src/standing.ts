import type { Seat, TableView } from '#protocol/table-view';
import { gameNamed, liveBetAt, movesBy, seatOf } from '#table/view';
import type { Part } from './evidence.js';

export interface Turn {
  readonly seat: number;
  /** The legal moves that the seat can pay for. */
  readonly moves: readonly string[];
  /** The game's view. */
  readonly play: unknown;
}

/** Where a player stands in one view of a table. It is empty without a seat. */
export interface Standing {
  /** The stack and the stake together. Only the end of a round changes that. */
  readonly chips?: number;
  /** With a bet in the open round. */
  readonly part?: Part;
  /** With a move to make. */
  readonly turn?: Turn;
}

export function standingOf(view: TableView, player: string | undefined): Standing {
  const taken = player === undefined ? undefined : seatOf(view, player);
  if (!taken) return {};
  const { seat, stack } = taken;
  const bet = liveBetAt(view.round, seat);
  if (!bet) return { chips: stack };
  return {
    chips: stack + bet.staked,
    part: { seat, staked: bet.staked, moveCount: movesBy(view.round, seat) },
    turn: typeof bet.moveDeadline === 'number' ? turnOf(view, taken) : undefined,
  };
}

function turnOf({ round, config }: TableView, { seat, stack }: Seat): Turn | undefined {
  const play = round?.play;
  if (play === undefined) return undefined;
  const game = gameNamed(config.game);
  const moves = game.legalMoves(play, seat).filter((move) => game.cost(play, seat, move) <= stack);
  return moves.length > 0 ? { seat, moves, play } : undefined;
}
