import { isSignedBy, statementHash } from '#protocol/note';
import { readCommitment, readEnding, readLock } from '#protocol/read-statement';
import type { Commitment, Note, RoundRecord } from '#protocol/statements';
import type { Round, TableView } from '#protocol/table-view';
import { FairnessError } from './errors.js';
import type { Stake } from './evidence.js';
import type { Session } from './session.js';
import { stakeBehind } from './stake.js';

/** What must hold before a bet is made. Throws `FairnessError`. */
export async function checkCommitment(
  session: Session,
  { id, config }: TableView,
  round: Round,
): Promise<void> {
  const fault = (problem: string): FairnessError =>
    new FairnessError(`the commitment to round ${round.number} ${problem}`);
  let commitment;
  try {
    commitment = readCommitment(round.commitment);
  } catch (error) {
    throw fault(`cannot be read: ${(error as Error).message}`);
  }
  const { signingKey, table, game, rules, scheme, entropy, chain, limits } = commitment;
  if (!areAnnounced(session, commitment)) await session.keys.refresh();
  if (!areAnnounced(session, commitment)) throw fault('names a key that was never announced');
  if (!isSignedBy(round.commitment, signingKey)) throw fault('is not signed by its key');
  if (statementHash(round.commitment) !== round.commitmentHash)
    throw fault('does not have the hash given for it');
  const shown = [id, round.number, config.game, config.rules, config.scheme, config.entropy, config.chain];
  const signed = [table, commitment.round, game, rules, scheme, entropy, chain];
  const hasSameLimits = (['seats', 'minBet', 'maxBet'] as const).every(
    (name) => limits[name] === config[name],
  );
  if (JSON.stringify(signed) !== JSON.stringify(shown) || !hasSameLimits) {
    throw fault('has other terms than the table shows');
  }
  if (chain !== undefined && !session.beaconChains.some(({ hash }) => hash === chain)) {
    throw fault(`names the beacon chain ${chain}, which this client does not trust`);
  }
}

/** An honest table replaces such a commitment within moments. */
export function usesRevokedKey({ keys }: Session, round: { commitment: Note }): boolean {
  const { signingKey, vrfKey } = readCommitment(round.commitment);
  return keys.chain.isRevoked(signingKey) || (vrfKey !== undefined && keys.chain.isRevoked(vrfKey));
}

/** Whether the record names a key, or a revocation, whose statement may not have reached this client yet. */
export function restsOnUnseenKeys(session: Session, record: RoundRecord): boolean {
  try {
    const ending = readEnding(record.result);
    const blamesRevocation = ending.type === 'result' && ending.cutShort === 'key-revoked';
    return (
      !areAnnounced(session, readCommitment(record.commitment)) ||
      (blamesRevocation && !usesRevokedKey(session, record))
    );
  } catch {
    return false;
  }
}

function areAnnounced({ keys: { chain } }: Session, { signingKey, vrfKey }: Commitment): boolean {
  return chain.isSigningKey(signingKey) && (vrfKey === undefined || chain.isVrfKey(vrfKey));
}

/** The stake whose seed may now be revealed: the lock is signed, is this commitment's, and holds it unchanged. */
export function lockedStake(
  commitment: Note,
  note: Note,
  player: string,
  stakes: readonly Stake[],
): Stake | undefined {
  try {
    const lock = readLock(note);
    const [bet, second] = lock.bets.filter((locked) => locked.player === player);
    const isSound =
      !second &&
      lock.commitment === statementHash(commitment) &&
      isSignedBy(note, readCommitment(commitment).signingKey);
    return isSound ? stakeBehind(bet, stakes) : undefined;
  } catch {
    // The seed stays secret, and the verdict says what is wrong with the lock.
    return undefined;
  }
}
