import type { Kysely } from 'kysely';
import type { JournalEntry } from '#store/transfer';

/** Columns are named as the fields that callers get. Amounts are in hundredths of a chip. */
export interface Tables {
  /** One row. For `pulse`, see pulse.ts. */
  cutcard: { version: number; origin: string; pulse: string | null };
  /** One row: the latest keyring, sealed as in Redis, so that a restore brings back no older one. */
  keyring: { version: number; text: string };
  /** The last entry that has come from each shard's outbox. A Redis that never had it has gone back in time. */
  outboxes: { shard: number; id: string };
  /** The Merkle log. `nodes` is the hex of each tree node that this leaf completes, its own hash first. */
  log: { index: number; nodes: string; text: string };
  /** Where each key statement is in the log. `hash` is its statement hash. */
  keys: { number: number; hash: string; type: string; publicKey: string; index: number };
  /** Where each restore notice is in the log. */
  restores: { hash: string; index: number };
  /** `hash` is the leaf hash. Withheld seats count in none of the figures. */
  rounds: {
    table: string;
    round: number;
    index: number;
    hash: string;
    unixMs: number;
    seats: number;
    staked: number;
    payout: number;
  };
  /** One row for each locked bet. */
  bets: { player: string; index: number; seat: number; staked: number; payout: number; withheld: number };
  transfers: {
    number: number;
    id: string;
    player: string;
    kind: JournalEntry['kind'];
    table: string | null;
    amount: number;
    unixMs: number;
    text: string;
  };
  /** `id` is the hash of the text. */
  trail: { number: number; id: string; text: string };
  days: { day: string; table: string; rounds: number; turnover: number; payout: number };
  /** What left Redis but could not take its place above. */
  conflicts: { number: number; hash: string; kind: string; reason: string; unixMs: number; text: string };
}

export type Sql = Kysely<Tables>;

export interface Database {
  readonly sql: Sql;
  /** One durable transaction, while no other writer has one. */
  exclusively<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
  /** One transaction that reads one moment, and holds up no writer. */
  consistently<Result>(work: (sql: Sql) => Promise<Result>): Promise<Result>;
}

/** A SQLite file, or a PostgreSQL address. */
export type DatabasePlace = { readonly file: string } | { readonly url: string };
