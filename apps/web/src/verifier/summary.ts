import type { RoundsOutcome } from '#audit/check-records';
import { claimOf, doubtsOf } from '#audit/claim';
import { counted } from '#audit/counted';
import type { Verdict } from '#client/evidence';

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

export function summarize(outcome: RoundsOutcome): Summary {
  const { rounds, problems, problemCount } = outcome;
  const doubts = doubtsOf(outcome);
  if (!outcome.ok) {
    const listed = problems.map(({ line, message }) =>
      rounds > 1 && line !== undefined ? `line ${line}: ${message}` : message,
    );
    if (problemCount > problems.length)
      listed.push(`and ${counted(problemCount - problems.length, 'more problem')}`);
    const title = `Failed, with ${counted(problemCount, 'problem')}`;
    return { status: 'failed', title, reasons: [...listed, ...doubts] };
  }

  const { isVerified, claim } = claimOf(outcome);
  const text = KEY_ADVICE[outcome.keysCheckedAgainst];
  return { status: isVerified ? 'verified' : 'degraded', title: claim, text, reasons: doubts };
}
