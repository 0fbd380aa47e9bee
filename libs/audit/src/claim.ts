import type { RoundsOutcome } from './check-records.js';
import { counted } from './counted.js';

/** Where the house may have had a choice, though the records are correct. */
export function doubtsOf({ withheldSeats, cutShortRounds, revokedKeyRounds }: RoundsOutcome): string[] {
  return [
    withheldSeats > 0 &&
      `${counted(withheldSeats, 'seat')} marked withheld: only its player knows whether the seed was sent`,
    cutShortRounds > 0 &&
      `${counted(cutShortRounds, 'round')} ended by timeouts after a revocation or a restore`,
    revokedKeyRounds > 0 &&
      `${counted(revokedKeyRounds, 'round')} made with a key that has since been revoked`,
  ].filter((doubt) => doubt !== false);
}

/**
 * What may be said of records with no problem. It is "verified" only if a key that the user trusts signed them, and
 * the house had no choice in them.
 */
export function claimOf(outcome: RoundsOutcome): { isVerified: boolean; claim: string } {
  const rounds = counted(outcome.rounds, 'round');
  if (outcome.keysCheckedAgainst === 'nothing' || outcome.keysCheckedAgainst === 'history')
    return { isVerified: false, claim: `${rounds} consistent, signer not checked` };
  if (doubtsOf(outcome).length > 0)
    return { isVerified: false, claim: `${rounds} correct, but the house may have had a choice` };
  return { isVerified: true, claim: `${rounds} verified` };
}
