import type { CheckedRound } from '#audit/check-record';
import { entryLeafHash } from '#audit/log-entry';
import { readNotes, readRound } from '#audit/read-round';
import { sha256Hex } from '#primitives';
import { statementHash } from '#protocol/note';
import { readKeyStatement, readRestoreNotice } from '#protocol/read-statement';
import { assertShape, fields, integer, isObject, matching } from '#protocol/shape';
import type { KeyStatement } from '#protocol/statements';
import type { OutboxEntry } from '#store/outbox';
import type { JournalEntry } from '#store/transfer';

export interface Source {
  readonly kind: string;
  readonly text: string;
  readonly unixMs: number;
}

/** An entry of the log: its JSON and its leaf hash. */
export interface Leaf {
  readonly text: string;
  readonly hash: Uint8Array;
}

/** An outbox entry that has been read. */
export type Arrival = Source &
  (
    | { readonly as: 'record'; readonly leaf: Leaf; readonly round: CheckedRound }
    | { readonly as: 'key'; readonly leaf: Leaf; readonly hash: string; readonly statement: KeyStatement }
    | { readonly as: 'restore'; readonly leaf: Leaf; readonly hash: string }
    | { readonly as: 'transfer'; readonly id: string; readonly transfer: JournalEntry }
    | { readonly as: 'admin'; readonly id: string }
    | { readonly as: 'unreadable'; readonly reason: string }
  );

export type ArrivalOf<As extends Arrival['as']> = Extract<Arrival, { as: As }>;

/** Whatever passes this fits a column and an index in both databases. */
const name = matching(/^[^\0]{1,256}$/u, '1 to 256 characters');
const TRANSFER = fields(
  { id: name, player: name, kind: name, amount: integer(Number.MIN_SAFE_INTEGER), unixMs: integer(0) },
  { table: name },
);

const leafOf = (entry: Parameters<typeof entryLeafHash>[0]): Leaf => ({
  text: JSON.stringify(entry),
  hash: entryLeafHash(entry),
});

function read(source: Source): Arrival {
  const { kind, text } = source;
  switch (kind) {
    case 'record': {
      const notes = readNotes(JSON.parse(text));
      return { ...source, as: kind, leaf: leafOf(notes), round: readRound(notes) };
    }
    case 'key': {
      const statement = readKeyStatement(text);
      return { ...source, as: kind, leaf: leafOf({ key: text }), hash: statementHash(text), statement };
    }
    case 'restore':
      readRestoreNotice(text);
      return { ...source, as: kind, leaf: leafOf({ restore: text }), hash: statementHash(text) };
    case 'transfer': {
      const { id, player, kind: movement, amount, unixMs, table } = JSON.parse(text) as JournalEntry;
      const transfer = { id, player, kind: movement, amount, unixMs, ...(table !== undefined && { table }) };
      assertShape('transfer', TRANSFER, transfer);
      return { ...source, as: kind, id, transfer };
    }
    case 'admin':
      if (!isObject(JSON.parse(text))) throw new Error('it is not an object');
      // A slow action is filed twice under one id: as interrupted, and then with its outcome.
      return { ...source, as: kind, id: sha256Hex(text) };
    default:
      throw new Error('its kind is unknown');
  }
}

/** Never throws: one bad entry must not hold up those behind it. */
export function readArrival(source: Source): Arrival {
  try {
    return read(source);
  } catch (error) {
    return { ...source, as: 'unreadable', reason: `it cannot be read: ${(error as Error).message}` };
  }
}

/** Oldest first. The sort is stable and a stream's ids only rise, so each shard keeps its order. */
export function readArrivals(entries: readonly OutboxEntry[]): Arrival[] {
  return entries
    .map(({ id, kind, text }) => readArrival({ kind, text, unixMs: parseInt(id, 10) }))
    .sort((one, other) => one.unixMs - other.unixMs);
}
