import { isSignedBy, statementHash, StatementError } from '#protocol/note';
import { readCommitment, readEnding, readLock } from '#protocol/read-statement';
import type { Note } from '#protocol/statements';
import type { ReceiptLink } from './table-chain.js';

export interface SignedReceipt extends ReceiptLink {
  readonly signingKey: string;
}

/** The statements that a player kept of one round. Throws `StatementError` unless the house signed them all. */
export function readReceipt(value: object): SignedReceipt {
  const notes = value as { commitment: Note; lock?: Note | null; result?: Note | null };
  const [lock, result] = [notes.lock ?? undefined, notes.result ?? undefined];
  const { table, round, previous, signingKey } = readCommitment(notes.commitment);
  const commitmentHash = statementHash(notes.commitment);
  if (lock !== undefined && readLock(lock).commitment !== commitmentHash) {
    throw new StatementError('its lock belongs to another commitment');
  }
  let lockHash = lock === undefined ? undefined : statementHash(lock);
  if (result !== undefined) {
    const ending = readEnding(result);
    // A spectator who came late has a result without its lock, which the result names.
    if (ending.type === 'result') lockHash ??= ending.lock;
    if (ending.type === 'result' ? ending.lock !== lockHash : ending.commitment !== commitmentHash) {
      throw new StatementError('its result belongs to another round');
    }
  }
  if ([notes.commitment, lock, result].some((note) => note !== undefined && !isSignedBy(note, signingKey))) {
    throw new StatementError(`it is not signed by the round's key ${signingKey}`);
  }
  const hash = result === undefined ? undefined : statementHash(result);
  return { table, round, previous, commitmentHash, lockHash, hash, signingKey };
}
