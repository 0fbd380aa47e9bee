import { statementHash } from '#protocol/note';
import { readCommitment, readEnding, readLock } from '#protocol/read-statement';
import type { RoundRecord } from '#protocol/statements';
import type { FinishedRound, TableView } from '#protocol/table-view';
import { advance } from './advance.js';
import { NO_ANSWERS } from './answers.js';
import { DEFAULT_CLOCKS } from './config.js';
import { dealNeeds } from './deal.js';
import { Draft, type TableContext } from './draft.js';
import { newTable, type TableState, type Totals } from './state.js';
import { cancel, deal } from './steps.js';
import { liveBetAt } from './view.js';

/** What the history holds of a table. */
export interface TablePast {
  readonly last: RoundRecord | undefined;
  readonly totals: Totals;
}

export type Prove = (publicKey: string, requests: readonly string[]) => string[];

/** Whether the table's open round is the one that comes after the history's last. */
export function followsOn({ round }: TableView, last: RoundRecord | undefined): boolean {
  const previous = last ? statementHash(last.result) : null;
  return round !== null && readCommitment(round.commitment).previous === previous;
}

/**
 * Ends an open round whose secrets may have been published since, and opens no other. The draft has no record
 * if the round must first wait for its beacon.
 */
export function endRound(state: TableState, context: TableContext, prove: Prove): Draft {
  const draft = new Draft({ ...state, view: { ...state.view, status: 'closed' } }, context);
  if (draft.round.phase === 'betting') cancel(draft, 'restored');
  else if (!draft.round.cutShort) draft.emit({ type: 'cut-short', reason: 'restored' });
  advance(draft);
  const needs = dealNeeds(draft.state);
  if (needs?.vrf && !needs.beacon) {
    deal(draft, { proofs: prove(needs.vrf.publicKey, needs.vrf.requests(undefined)) });
    advance(draft);
  }
  return draft;
}

/** Keeps a round that waits for its beacon. Its seats hold their stakes alone, and are freed when it ends. */
export function keepStakes(waiting: TableState, { status }: TableView, totals: Totals): TableState {
  const { view } = waiting;
  const seats = view.seats
    .filter(({ seat }) => liveBetAt(view.round, seat))
    .map((seat) => ({ ...seat, stack: 0, leaving: 'removed' as const }));
  return { ...waiting, view: { ...view, status, seats }, totals };
}

/** An empty table that goes on from the history's last record. */
export function adopt(state: TableState, { last, totals }: TablePast, context: TableContext): TableState {
  const view = { ...state.view, seats: [], round: null, previous: last ? finishedRound(last) : null };
  const draft = new Draft({ ...state, view, custody: null, answers: NO_ANSWERS, totals }, context);
  advance(draft);
  return draft.state;
}

/**
 * A table that only the history knows. Records hold neither its name, its clocks nor whether it was open, so it
 * starts closed. `originals` are the ids of the tables known to be no copies.
 */
export function tableFromRecord(last: RoundRecord, originals: ReadonlySet<string>): TableState {
  const { table, game, rules, limits, scheme, entropy, chain } = readCommitment(last.commitment);
  const stem = table.replace(/-\d+$/, '');
  const config = { name: table, game, rules, scheme, entropy, chain, ...limits, clocks: DEFAULT_CLOCKS };
  const state = newTable(table, originals.has(stem) && !originals.has(table) ? stem : table, config);
  return { ...state, view: { ...state.view, status: 'closed' } };
}

function finishedRound(record: RoundRecord): FinishedRound {
  const { round: number, game } = readCommitment(record.commitment);
  const ending = readEnding(record.result);
  if (ending.type === 'cancellation' || record.lock === undefined) {
    return { number, game, record, bets: [], payouts: [] };
  }
  const bets = readLock(record.lock).bets.map((bet, place) => {
    const seed = ending.seeds?.[place];
    const played = { staked: ending.payouts[place]?.staked ?? 0, seed: seed ?? undefined };
    return {
      ...bet,
      moveDeadline: null,
      ...(seed === null ? { staked: 0, withheld: true as const } : played),
    };
  });
  const payouts = ending.payouts.map(({ payout }) => payout);
  return { number, game, record, bets, payouts };
}
