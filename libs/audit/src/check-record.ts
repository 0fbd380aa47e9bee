import type { Vrf } from '#dealer/vrf';
import type { Entropy, HouseSecret, SeatBet } from '#games/game';
import { sha256Hex } from '#primitives';
import type { KeyChain } from '#protocol/key-chain';
import { isSignedBy } from '#protocol/note';
import { assertPresentOnlyIf } from '#protocol/read-statement';
import type { Cancellation, Commitment, Lock, Result, RoundRecord } from '#protocol/statements';
import { checkKeys, keysUsed } from './check-keys.js';
import { checkBets, checkTerms } from './check-terms.js';
import { RecordError, type Problem } from './problem.js';
import { readNotes, readRound } from './read-round.js';
import { replay } from './replay.js';

/** Returns the problem, or nothing if the beacon is genuine. */
export type BeaconCheck = (chainHash: string, round: number, signatureHex: string) => string | undefined;

export interface Trust {
  /** Without it, a record is checked only against the keys that it names itself. */
  readonly keys?: KeyChain;
  /** A faster implementation than the portable one. */
  readonly vrf?: Vrf;
  /** Without it, every locked round of a beacon table fails. */
  readonly checkBeacon?: BeaconCheck;
}

export interface CheckedRound {
  readonly commitment: Commitment;
  readonly lock?: Lock;
  readonly ending: Result | Cancellation;
  readonly commitmentHash: string;
  readonly lockHash?: string;
  /** The hash of the last statement, which the next round names as `previous`. */
  readonly hash: string;
  readonly withheldSeats: readonly number[];
  /** The game's final view. Undefined if nothing was dealt, or the moves could not be replayed. */
  view: unknown;
  /** What the cards or boards follow from, once that has been established. */
  dealtFrom?: {
    readonly bets: readonly SeatBet[];
    readonly entropy: Entropy;
    readonly secret: HouseSecret;
  };
}

export interface RecordReport {
  readonly ok: boolean;
  readonly problems: Problem[];
  /** Present whenever the statements could be read, also if they are lies. */
  readonly round?: CheckedRound;
}

/** Checks all that one record can show. Never throws. */
export function checkRecord(record: unknown, trust: Trust = {}): RecordReport {
  const problems: Problem[] = [];
  let round: CheckedRound | undefined;
  try {
    const notes = readNotes(record);
    round = readRound(notes);
    checkSignatures(notes, round.commitment.signingKey, problems);
    if (trust.keys) problems.push(...checkKeys(keysUsed(round), trust.keys));
    checkLinks(round);
    checkContents(round, trust, problems);
  } catch (error) {
    problems.push({
      code: error instanceof RecordError ? error.code : 'malformed',
      message: error instanceof Error ? error.message : 'the record cannot be read',
    });
  }
  return { ok: problems.length === 0, problems, ...(round && { round }) };
}

function checkSignatures(notes: RoundRecord, signingKey: string, problems: Problem[]): void {
  for (const name of ['commitment', 'lock', 'result'] as const) {
    const note = notes[name];
    if (note !== undefined && !isSignedBy(note, signingKey)) {
      problems.push({
        code: 'signature',
        message: `the ${name} is not signed by the round's key ${signingKey}`,
      });
    }
  }
}

function checkLinks({ ending, lock, lockHash, commitmentHash }: CheckedRound): void {
  if (ending.type === 'cancellation') {
    if (lock) throw new RecordError('link', 'the round was cancelled after its lock');
    if (ending.commitment !== commitmentHash) {
      throw new RecordError('link', 'the cancellation belongs to another commitment');
    }
    return;
  }
  if (!lock) throw new RecordError('link', 'the record has a result but no lock');
  if (lock.commitment !== commitmentHash)
    throw new RecordError('link', 'the lock belongs to another commitment');
  if (ending.lock !== lockHash) throw new RecordError('link', 'the result belongs to another lock');
}

function checkContents(round: CheckedRound, trust: Trust, problems: Problem[]): void {
  const { commitment, lock, ending } = round;
  const terms = checkTerms(commitment);
  const { serverSeed } = ending;
  assertPresentOnlyIf(
    commitment.scheme === 'seed-hash',
    serverSeed,
    `${ending.type}.serverSeed`,
    'seed-hash',
  );
  if (serverSeed !== undefined && sha256Hex(serverSeed) !== commitment.serverSeedHash) {
    throw new RecordError('server-seed', 'the server seed is not the one whose hash was committed to');
  }
  if (!lock || ending.type === 'cancellation') return;

  checkBets(terms, commitment, lock);
  const usesBeacon = commitment.entropy === 'beacon';
  assertPresentOnlyIf(usesBeacon, lock.beaconRound, 'lock.beaconRound', 'beacon');
  assertPresentOnlyIf(usesBeacon, ending.beaconSignature, 'result.beaconSignature', 'beacon');
  assertPresentOnlyIf(!usesBeacon, ending.seeds, 'result.seeds', 'players');
  assertPresentOnlyIf(commitment.scheme === 'vrf', ending.proofs, 'result.proofs', 'vrf');
  if (ending.seeds) checkSeeds(lock, ending.seeds);
  if (
    commitment.chain !== undefined &&
    lock.beaconRound !== undefined &&
    ending.beaconSignature !== undefined
  ) {
    const message = trust.checkBeacon
      ? trust.checkBeacon(commitment.chain, lock.beaconRound, ending.beaconSignature)
      : 'the beacon cannot be checked, because no beacon chain is trusted';
    if (message !== undefined) problems.push({ code: 'beacon', message });
  }
  replay(terms, round, lock, ending, trust.vrf, problems);
}

function checkSeeds(lock: Lock, seeds: readonly (string | null)[]): void {
  if (seeds.length !== lock.bets.length) {
    throw new RecordError('seed', `the result has ${seeds.length} seeds for ${lock.bets.length} locked bets`);
  }
  for (const [index, bet] of lock.bets.entries()) {
    const seed = seeds[index];
    if (typeof seed === 'string' && sha256Hex(seed) !== bet.seedHash) {
      throw new RecordError('seed', `the seed of seat ${bet.seat} is not the one whose hash was locked`);
    }
  }
}
