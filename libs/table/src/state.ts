import type { Accepted } from '#protocol/commands';
import type { TableEvent } from '#protocol/events';
import type { TableConfig, TableTime, TableView } from '#protocol/table-view';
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

/** The first answer to a command, kept so that a repeat gets it again. */
export interface Answer {
  readonly player: string;
  readonly id: string;
  /** What was asked, to tell a repeat from another command with the same id. */
  readonly asked: string;
  /** The round that it was given in. */
  readonly round: number;
  readonly accepted: Accepted;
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
  readonly answers: readonly Answer[];
  readonly totals: Totals;
}

/** What one commit adds to a table. */
export interface Change {
  readonly events: readonly TableEvent[];
  readonly custody?: Custody;
  readonly answers?: readonly Answer[];
}

/** How the `asked` of these two commands starts. */
export const LEAVE = 'leave';
export const BET = 'bet';

/** Of each of the two. Leaves outlast rounds, and one round can see any number of bets leave with their seats. */
const MAX_ANSWERS = 64;

export function newTable(id: string, kind: string, config: TableConfig): TableState {
  return {
    view: { id, kind, status: 'open', config, nextConfig: null, seats: [], round: null, previous: null },
    eventCount: 0,
    custody: null,
    answers: [],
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
    // The settled round's answers stay for one more round: the reply to its last move may have been lost.
    // A leave names no round, so nothing but its answer stops a late repeat from freeing a new seat.
    answers: answers.filter((answer) => answer.round >= number || answer.asked === LEAVE),
    totals: {
      rounds: totals.rounds + 1,
      withheldRounds: totals.withheldRounds + Number(bets.some((bet) => bet.withheld)),
      house: totals.house + won,
    },
  };
}

export function withAnswer(state: TableState, answer: Answer): TableState {
  const answers = [...state.answers, answer];
  const kind = [LEAVE, BET].find((start) => answer.asked.startsWith(start));
  if (kind && answers.length > MAX_ANSWERS) {
    const alike = answers.filter(({ asked }) => asked.startsWith(kind));
    const [oldest] = alike;
    if (oldest && alike.length > MAX_ANSWERS) answers.splice(answers.indexOf(oldest), 1);
  }
  return { ...state, answers };
}

/** Repeats a stored commit. */
export function withChange(state: TableState, change: Change): TableState {
  const next = change.events.reduce(withEvent, (change.answers ?? []).reduce(withAnswer, state));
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
