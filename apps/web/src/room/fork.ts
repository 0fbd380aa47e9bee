import { readReceipt } from '#audit/read-receipt';
import { findReceiptConflict } from '#audit/table-chain';
import type { Statements, Verdict } from '#client/evidence';
import { StatementError } from '#protocol/note';

interface Fork {
  readonly rival: Statements;
  readonly reason: string;
}

/** Finds a kept receipt that the house cannot honestly have signed as well as this one. */
export function findFork(record: Statements, kept: readonly Verdict[]): Fork | undefined {
  for (const { record: rival } of kept) {
    try {
      const [now, before] = [readReceipt(record), readReceipt(rival)];
      const isSameRound = now.table === before.table && now.round === before.round;
      const conflict = isSameRound && findReceiptConflict(now, before);
      if (conflict) return { rival, reason: `${conflict.message}: this browser has a receipt of the other` };
    } catch (error) {
      // What the house did not sign proves no fork.
      if (!(error instanceof StatementError)) throw error;
    }
  }
  return undefined;
}

/** The client remembers only its last few rounds, so a house that goes back further shows in the receipts. */
export function failIfForked(verdict: Verdict, kept: readonly Verdict[]): Verdict {
  const fork = findFork(verdict.record, kept);
  if (!fork) return verdict;
  const { rival, reason } = fork;
  return {
    ...verdict,
    status: 'failed',
    reasons: [reason, ...verdict.reasons],
    rival: verdict.rival ?? rival,
  };
}
