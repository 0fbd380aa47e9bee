import type { TableEvent } from '#protocol/events';
import type { TableConfig, TableTime, TableView } from '#protocol/table-view';
import { afterSettling, NO_ANSWERS, withAnswer, type Answer, type Answers } from './answers.js';
import { applyEvent, liveBetAt, roundOf } from './view.js';

/** The keys that a round uses: two hex public keys, and the id of the key that seals its secret. */
export interface RoundKeys {
  readonly signing: string;
  readonly vrf?: string;
  readonly sealing: string;
}

/** What the house keeps about the current round beside the public view. None of it is sent to clients. */
export interface Custody {
  readonly keys: RoundKeys;
  /** The Redis process that the commitment was stored in. */
  readonly process: string;
  /** The server seed, or from the deal on the VRF proofs. */
  readonly sealed?: string;
}

export interface Totals {
  readonly rounds: number;
  readonly withheldRounds: number;
  /** The table's house account: stakes taken less payouts made. */
  readonly house: number;
}

export interface TableState {
  readonly view: TableView;
  readonly eventCount: number;
  readonly custody: Custody | null;
  readonly answers: Answers;
  readonly totals: Totals;
}

/** What one commit adds to a table. */
export interface Change {
  readonly events: readonly TableEvent[];
  readonly custody?: Custody;
  readonly answers?: readonly Answer[];
}

export function newTable(id: string, kind: string, config: TableConfig): TableState {
  return {
    view: { id, kind, status: 'open', config, nextConfig: null, seats: [], round: null, previous: null },
    eventCount: 0,
    custody: null,
    answers: NO_ANSWERS,
    totals: { rounds: 0, withheldRounds: 0, house: 0 },
  };
}

export function withEvent(state: TableState, event: TableEvent): TableState {
  const view = applyEvent(state.view, event);
  const { custody, answers, totals } = state;
  const eventCount = state.eventCount + 1;
  if (event.type !== 'settled') return { view, eventCount, custody, answers, totals };

  const { bets, number } = roundOf(state.view);
  const won = bets.reduce(
    (sum, bet, i) => (bet.withheld ? sum : sum + bet.staked - (event.payouts[i] ?? 0)),
    0,
  );
  return {
    view,
    eventCount,
    custody,
    answers: afterSettling(answers, number),
    totals: {
      rounds: totals.rounds + 1,
      withheldRounds: totals.withheldRounds + Number(bets.some((bet) => bet.withheld)),
      house: totals.house + won,
    },
  };
}

/** Repeats a stored commit. */
export function withChange(state: TableState, change: Change): TableState {
  const answers = (change.answers ?? []).reduce(withAnswer, state.answers);
  const next = change.events.reduce(withEvent, { ...state, answers });
  return change.custody ? { ...next, custody: change.custody } : next;
}

/** Every chip that the table answers for. Only buy-ins and cash-outs change it. */
export function chipsHeld({ view, totals }: TableState): number {
  const stacks = view.seats.reduce((sum, seat) => sum + seat.stack, 0);
  const stakes = (view.round?.bets ?? []).reduce((sum, bet) => sum + bet.staked, 0);
  return stacks + stakes + totals.house;
}

/** When the table next needs a tick, if ever. */
export function nextDeadline({ view }: TableState): TableTime | null {
  let next = view.round?.deadline ?? Infinity;
  for (const bet of view.round?.bets ?? []) next = Math.min(next, bet.moveDeadline ?? Infinity);
  if (view.status === 'open') {
    for (const seat of view.seats) {
      if (!liveBetAt(view.round, seat.seat)) next = Math.min(next, seat.idleDeadline ?? Infinity);
    }
  }
  return next === Infinity ? null : next;
}
