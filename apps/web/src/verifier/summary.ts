import type { RoundsOutcome } from '#audit/check-records';
import type { Verdict } from '#client/evidence';
import { counted } from '../parts/words.js';

export interface Summary {
  readonly status: Verdict['status'];
  readonly title: string;
  readonly text?: string;
  readonly reasons: readonly string[];
}

const KEY_ADVICE: Record<RoundsOutcome['keysCheckedAgainst'], string> = {
  nothing: "No key was given, so anyone could have signed this. Add the service's signing key to be sure.",
  key: 'The signing key is the one that you gave. Add the key history to check the VRF keys too.',
  history: 'The keys are in the key history, which was taken on trust. Add a signing key to pin it.',
  'key-and-history': 'The keys are in the key history, which follows from the pinned key.',
};

/** Says "verified" only if a key that the user trusts signed the rounds, and the house had no choice in them. */
export function summarize(outcome: RoundsOutcome): Summary {
  const { rounds, problems, problemCount, withheldSeats, cutShortRounds, revokedKeyRounds } = outcome;
  const doubts = [
    withheldSeats > 0 &&
      `${counted(withheldSeats, 'seat')} marked withheld: only its player knows whether the seed was sent`,
    cutShortRounds > 0 &&
      `${counted(cutShortRounds, 'round')} ended by timeouts after a revocation or a restore`,
    revokedKeyRounds > 0 &&
      `${counted(revokedKeyRounds, 'round')} made with a key that has since been revoked`,
  ].filter((doubt) => doubt !== false);
  if (!outcome.ok) {
    const listed = problems.map(({ line, message }) =>
      rounds > 1 && line !== undefined ? `line ${line}: ${message}` : message,
    );
    if (problemCount > problems.length)
      listed.push(`and ${counted(problemCount - problems.length, 'more problem')}`);
    const title = `Failed, with ${counted(problemCount, 'problem')}`;
    return { status: 'failed', title, reasons: [...listed, ...doubts] };
  }

  const { keysCheckedAgainst: keys } = outcome;
  const headed = (status: Summary['status'], claim: string): Summary => ({
    status,
    title: `${counted(rounds, 'round')} ${claim}`,
    text: KEY_ADVICE[keys],
    reasons: doubts,
  });
  if (keys === 'nothing' || keys === 'history') return headed('degraded', 'consistent, signer not checked');
  if (doubts.length > 0) return headed('degraded', 'correct, but the house may have had a choice');
  return headed('verified', 'verified');
}
