import { statementHash } from '#protocol/note';
import type { Note } from '#protocol/statements';
import type { LogMark } from '#store/outbox';
import { SetupError } from '#store/setup-error';

/** What Redis said of the log, before SQL was asked. */
export interface Expectation {
  readonly mark?: LogMark;
  readonly firstKey?: Note;
}

/** Throws `SetupError` for a database in which to write, or for which to sign, would start a second history. */
export function assertSameLog(
  found: LogMark & { readonly firstKeyHash: string | null },
  { mark, firstKey }: Expectation,
  source = 'Redis',
): void {
  if (
    firstKey !== undefined &&
    found.firstKeyHash !== null &&
    found.firstKeyHash !== statementHash(firstKey)
  ) {
    throw new SetupError(
      `the history database belongs to another service: its first key is not the one in ${source}`,
    );
  }
  if (mark && mark.origin !== found.origin) {
    throw new SetupError(
      `this Redis keeps its history in another database (log ${mark.origin}, not ${found.origin}); gateways that share a Redis need the same DATABASE_URL`,
    );
  }
  if (mark && mark.entries > found.entries) {
    throw new SetupError(
      `the history database has lost entries: its log and journal had ${mark.entries} and have ${found.entries}; restore its latest state`,
    );
  }
}
