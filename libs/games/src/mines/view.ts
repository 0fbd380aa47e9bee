import type { SeatBet } from '../game.js';
import { requireSeat } from '../seats.js';
import { payoutAfter } from './payout.js';
import type { MinesOptions, MinesRules } from './rules.js';

export type MinesStep = 'deal' | 'play' | 'over';

/** `cleared` and `max-payout` happen by themselves. `no-pick` is a timeout that returns the bet. */
export type CashOutReason = 'asked' | 'cleared' | 'max-payout' | 'no-pick';

export interface MinesSeat {
  readonly seat: number;
  readonly bet: number;
  /** How many mines the board holds. */
  readonly mines: number;
  status: 'playing' | 'cashed-out' | 'lost';
  /** The safe tiles, in the order picked. */
  picks: number[];
  /** The mine that ended the seat's round. */
  hit: number | null;
  /** What cashing out pays now, or what the seat was paid. The bet itself before the first pick. */
  payout: number;
  /** What one more safe pick would make it. Null when there can be none. */
  nextPayout: number | null;
  cashOutReason: CashOutReason | null;
  /** The tiles that hold mines, in the order drawn. Null until the round is over. */
  board: number[] | null;
}

/** Absent values are null, never undefined, so that a view is the same after a trip through JSON. */
export interface MinesView {
  readonly rules: MinesRules;
  step: MinesStep;
  readonly seats: MinesSeat[];
}

export type MinesEvent =
  | { readonly type: 'step'; readonly step: MinesStep }
  | { readonly type: 'safe'; readonly seat: number; readonly tile: number; readonly payout: number }
  | { readonly type: 'mine'; readonly seat: number; readonly tile: number }
  | {
      readonly type: 'cashout';
      readonly seat: number;
      readonly reason: CashOutReason;
      readonly payout: number;
    }
  | { readonly type: 'board'; readonly seat: number; readonly mines: readonly number[] };

function reachablePayout(rules: MinesRules, bet: number, mines: number, picks: number): number | null {
  if (picks > rules.size - mines) return null;
  const payout = payoutAfter(bet, rules.size, mines, picks);
  return payout > rules.maxPayout ? null : Number(payout);
}

export function openView(rules: MinesRules, bets: readonly SeatBet<MinesOptions>[]): MinesView {
  return {
    rules,
    step: 'deal',
    seats: bets.map(({ seat, amount, options: { mines } }) => ({
      seat,
      bet: amount,
      mines,
      status: 'playing',
      picks: [],
      hit: null,
      payout: amount,
      nextPayout: reachablePayout(rules, amount, mines, 1),
      cashOutReason: null,
      board: null,
    })),
  };
}

export function cloneView(view: MinesView): MinesView {
  return {
    ...view,
    seats: view.seats.map((seat) => ({
      ...seat,
      picks: seat.picks.slice(),
      board: seat.board?.slice() ?? null,
    })),
  };
}

/** The only code that changes a view, so a server's view and a client's cannot drift apart. */
export function applyEvent(view: MinesView, event: MinesEvent): void {
  if (event.type === 'step') {
    view.step = event.step;
    return;
  }
  const seat = requireSeat(view.seats, event.seat);
  switch (event.type) {
    case 'safe':
      seat.picks.push(event.tile);
      seat.payout = event.payout;
      seat.nextPayout = reachablePayout(view.rules, seat.bet, seat.mines, seat.picks.length + 1);
      break;
    case 'mine':
      seat.status = 'lost';
      seat.hit = event.tile;
      seat.payout = 0;
      seat.nextPayout = null;
      break;
    case 'cashout':
      seat.status = 'cashed-out';
      seat.cashOutReason = event.reason;
      seat.payout = event.payout;
      seat.nextPayout = null;
      break;
    case 'board':
      seat.board = event.mines.slice();
      break;
  }
}
