import { StatementError } from '#protocol/note';
import { isObject } from '#protocol/shape';
import type { Note, RoundRecord } from '#protocol/statements';
import { leafHash } from './merkle.js';
import { readNotes } from './read-round.js';

/** One leaf of the log: a round, a key statement or a restore notice. */
export type LogEntry = RoundRecord | { readonly key: Note } | { readonly restore: Note };

/** The most entries in one page of the log. */
export const LOG_PAGE_ENTRIES = 500;

/** A leaf is the entry's signed notes, one after another, so it does not depend on how JSON is spelled. */
export function entryLeafHash(entry: LogEntry): Uint8Array {
  if ('key' in entry) return leafHash(entry.key);
  if ('restore' in entry) return leafHash(entry.restore);
  return leafHash(entry.commitment + (entry.lock ?? '') + entry.result);
}

/** Refuses any field that the leaf would not cover. Throws `StatementError`. */
export function readLogEntry(value: unknown): LogEntry {
  if (!isObject(value)) throw new StatementError('a log entry must be an object');
  const { key, restore } = value;
  const entry =
    typeof key === 'string' ? { key } : typeof restore === 'string' ? { restore } : readNotes(value);
  if (Object.keys(value).some((name) => value[name] !== null && !Object.hasOwn(entry, name))) {
    throw new StatementError('a log entry holds a record, a key or a restore notice, and nothing else');
  }
  return entry;
}
