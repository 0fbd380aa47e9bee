import { illegalMove, requireSeat } from '../seats.js';
import { applyEvent, type CashOutReason, type MinesEvent, type MinesSeat, type MinesView } from './view.js';

/** Each seat's mines in the order drawn, in seat order. */
export type MinesDeal = readonly { readonly seat: number; readonly mines: readonly number[] }[];

export const CASH_OUT = 'cashout';

/** One spelling for each tile, so that a record's moves can be compared as text. */
const PICK = /^pick:(0|[1-9]\d?)$/;

interface Turn {
  readonly view: MinesView;
  readonly deal: MinesDeal;
  readonly events: MinesEvent[];
}

export function mustMove(view: MinesView, seat: MinesSeat): boolean {
  return view.step === 'play' && seat.status === 'playing';
}

function mayPick(view: MinesView, seat: MinesSeat, tile: number): boolean {
  return tile < view.rules.size && !seat.picks.includes(tile);
}

export function legalMoves(view: MinesView, seat: MinesSeat): string[] {
  if (!mustMove(view, seat)) return [];
  const moves: string[] = [];
  for (let tile = 0; tile < view.rules.size; tile++) {
    if (mayPick(view, seat, tile)) moves.push(`pick:${tile}`);
  }
  if (seat.picks.length > 0) moves.push(CASH_OUT);
  return moves;
}

function emit(turn: Turn, event: MinesEvent): void {
  applyEvent(turn.view, event);
  turn.events.push(event);
}

function cashOut(turn: Turn, { seat, payout }: MinesSeat, reason: CashOutReason): void {
  emit(turn, { type: 'cashout', seat, reason, payout });
}

function pick(turn: Turn, seat: MinesSeat, move: string): void {
  const tile = Number(PICK.exec(move)?.[1]);
  if (!mayPick(turn.view, seat, tile) || seat.nextPayout === null) throw illegalMove(seat.seat);
  if (requireSeat(turn.deal, seat.seat).mines.includes(tile)) {
    emit(turn, { type: 'mine', seat: seat.seat, tile });
  } else {
    emit(turn, { type: 'safe', seat: seat.seat, tile, payout: seat.nextPayout });
  }
}

function playOn(turn: Turn): MinesEvent[] {
  const { view } = turn;
  for (const seat of view.seats) {
    if (seat.status === 'playing' && seat.nextPayout === null) {
      cashOut(turn, seat, seat.picks.length + seat.mines === view.rules.size ? 'cleared' : 'max-payout');
    }
  }
  if (!view.seats.some((seat) => mustMove(view, seat))) {
    for (const { seat, mines } of turn.deal) emit(turn, { type: 'board', seat, mines });
    emit(turn, { type: 'step', step: 'over' });
  }
  return turn.events;
}

export function startRound(view: MinesView, deal: MinesDeal): MinesEvent[] {
  const turn: Turn = { view, deal, events: [] };
  emit(turn, { type: 'step', step: 'play' });
  return playOn(turn);
}

export function playMove(view: MinesView, deal: MinesDeal, seatNumber: number, move: string): MinesEvent[] {
  const seat = requireSeat(view.seats, seatNumber);
  if (!mustMove(view, seat)) throw illegalMove(seatNumber);
  const turn: Turn = { view, deal, events: [] };
  if (move === CASH_OUT) cashOut(turn, seat, seat.picks.length > 0 ? 'asked' : 'no-pick');
  else pick(turn, seat, move);
  return playOn(turn);
}
