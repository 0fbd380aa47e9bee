import { statementHash } from '#protocol/note';
import { readCommitment, readEnding, readLock, StatementError } from '#protocol/read-statement';
import { isObject } from '#protocol/shape';
import type { Note, RoundRecord } from '#protocol/statements';
import type { CheckedRound } from './check-record.js';

// These check a record's form and throw `StatementError`. They check no signature and no card.

export function readNotes(record: unknown): RoundRecord {
  if (!isObject(record))
    throw new StatementError('a record must be an object with commitment, lock and result');
  const note = (name: string): Note => {
    const value = record[name];
    if (typeof value !== 'string')
      throw new StatementError(`record.${name} must be a signed note, as a string`);
    return value;
  };
  const hasLock = record.lock !== undefined && record.lock !== null;
  return { commitment: note('commitment'), ...(hasLock && { lock: note('lock') }), result: note('result') };
}

export function readRound(notes: RoundRecord): CheckedRound {
  const commitment = readCommitment(notes.commitment);
  const locked = notes.lock !== undefined && {
    lock: readLock(notes.lock),
    lockHash: statementHash(notes.lock),
  };
  const ending = readEnding(notes.result);
  const seeds = ending.type === 'result' ? ending.seeds : undefined;
  const bets = locked ? locked.lock.bets : [];
  return {
    commitment,
    ...locked,
    ending,
    commitmentHash: statementHash(notes.commitment),
    hash: statementHash(notes.result),
    withheldSeats: bets.filter((_, index) => seeds?.[index] === null).map((bet) => bet.seat),
    view: undefined,
  };
}
