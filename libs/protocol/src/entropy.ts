import { beaconRandomness } from '#dealer/beacon';
import type { Entropy, SeatBet } from '#games/game';
import { StatementError } from './note.js';
import type { Commitment, Lock } from './statements.js';

/**
 * The seats in play and the public inputs to their randomness. `seeds` has one entry for each locked bet,
 * null for a withheld seat; a beacon table gives `beaconSignature` instead.
 */
export function roundEntropy(
  commitment: Commitment,
  lock: Lock,
  seeds: readonly (string | null)[] | undefined,
  beaconSignature: string | undefined,
): { bets: SeatBet[]; entropy: Entropy } {
  const usesBeacon = commitment.entropy === 'beacon';
  const bets: SeatBet[] = [];
  const seats: { player: string; seed: string }[] = [];
  for (const [index, { seat, player, amount, options, seedHash }] of lock.bets.entries()) {
    const seed = usesBeacon ? seedHash : seeds?.[index];
    if (seed === undefined) throw new StatementError(`seat ${seat} has no seed and is not marked withheld`);
    if (seed === null) continue;
    bets.push({ seat, amount, options });
    seats.push({ player, seed });
  }
  const { table, round, salt } = commitment;
  const entropy = { table, nonce: `${table}.${round}.${salt}`, seats };
  if (!usesBeacon) return { bets, entropy };
  if (beaconSignature === undefined) throw new StatementError('a beacon table needs its beacon to deal');
  return { bets, entropy: { ...entropy, beacon: beaconRandomness(beaconSignature) } };
}
