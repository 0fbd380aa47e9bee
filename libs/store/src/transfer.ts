import { randomUUID } from 'node:crypto';
import type { TableTime } from '#protocol/table-view';
import { keysOfShard, shardOf } from './layout.js';
import type { Call } from './script.js';

interface Movement {
  readonly id: string;
  readonly player: string;
  readonly amount: number;
  readonly unixMs: number;
}

/** A line in the journal of chips that moved other than by a bet or a payout. */
export interface JournalEntry extends Movement {
  /** Grants, deposits and a restore's write-offs go into a wallet from outside; withdrawals and forfeits leave it. */
  readonly kind: 'buy-in' | 'cash-out' | 'grant' | 'deposit' | 'withdrawal' | 'forfeit' | 'write-off';
  readonly table?: string;
  // The rest is for a restore, and is never served.
  /** The hash of a payment's idempotency key. */
  readonly keyHash?: string;
  /** What the wallet held after a payment. */
  readonly balance?: number;
  /** The operator's id for the player. */
  readonly subject?: string;
  /** On a guest's first grant. */
  readonly guest?: { readonly name: string; readonly tokenHash: string };
}

interface TableTransfer extends Movement {
  readonly table: string;
  /** By the source shard's clock. */
  readonly startedAt: TableTime;
}

export interface BuyInTransfer extends TableTransfer {
  readonly kind: 'buy-in';
  readonly commandId: string;
  readonly name: string;
  readonly seat?: number;
}

export interface CashOutTransfer extends TableTransfer {
  readonly kind: 'cash-out';
}

/** Chips on their way between a wallet and a seat, which may be on different Redis nodes. */
export type Transfer = BuyInTransfer | CashOutTransfer;

/** A transfer that was seen pending at its source. */
export interface Ticket<Kind extends Transfer = Transfer> {
  readonly transfer: Kind;
  /** The transfer as stored. */
  readonly text: string;
  readonly number: number;
  /** Every transfer from the same shard up to this number is finished. */
  readonly floor: number;
}

export const walletAccount = (player: string): string => `wallet:${player}`;
export const tableAccount = (table: string): string => `table:${table}`;

export function newMovement(player: string, amount: number): Movement {
  return { id: randomUUID(), player, amount, unixMs: Date.now() };
}

interface End {
  readonly shard: number;
  readonly account: string;
}

export function endsOf({ kind, player, table }: Transfer): { source: End; destination: End } {
  const wallet = { shard: shardOf(player), account: walletAccount(player) };
  const seat = { shard: shardOf(table), account: tableAccount(table) };
  return kind === 'buy-in' ? { source: wallet, destination: seat } : { source: seat, destination: wallet };
}

/** The argument of `send` in books.lua. */
export function describeSource(call: Call, transfer: Transfer): object {
  const { source, destination } = endsOf(transfer);
  const keys = keysOfShard(source.shard);
  return {
    meta: call.key(keys.meta),
    accounts: call.key(keys.accounts),
    pending: call.key(keys.pending),
    account: source.account,
    peer: destination.shard,
    amount: String(transfer.amount),
    transfer: call.text(JSON.stringify(transfer)),
  };
}

/** The argument of `recall` and `receive` in books.lua. */
export function describeDestination(call: Call, ticket: Ticket, outcome: { readonly ok: boolean }): object {
  const { source, destination } = endsOf(ticket.transfer);
  const keys = keysOfShard(destination.shard);
  return {
    meta: call.key(keys.meta),
    accounts: call.key(keys.accounts),
    decisions: call.key(keys.decisions(source.shard)),
    account: destination.account,
    peer: source.shard,
    amount: String(ticket.transfer.amount),
    number: ticket.number,
    floor: ticket.floor,
    accepted: outcome.ok,
    outcome: JSON.stringify(outcome),
  };
}
