import { roundKey } from './by-round.js';
import type { CheckedRound } from './check-record.js';
import type { Problem } from './problem.js';

/** A round's place in its table's chain. Small and plain, so that a worker thread can hand it back. */
export interface RoundLink {
  readonly table: string;
  readonly round: number;
  readonly previous: string | null;
  readonly commitmentHash: string;
  readonly lockHash?: string;
  readonly hash: string;
  /** On a locked round of a beacon table. */
  readonly beacon?: { readonly chain: string; readonly round: number };
}

/** A player's receipts for a round, which may stop at the commitment or the lock. */
export type ReceiptLink = Omit<RoundLink, 'hash'> & { readonly hash?: string };

export function roundLink({ commitment, lock, commitmentHash, lockHash, hash }: CheckedRound): RoundLink {
  const { table, round, previous, chain } = commitment;
  const beacon =
    chain !== undefined && lock?.beaconRound !== undefined ? { chain, round: lock.beaconRound } : undefined;
  return { table, round, previous, commitmentHash, lockHash, hash, beacon };
}

/** Compares two accounts of the same round. The house signed both, so any difference is a lie. */
export function findConflict(record: ReceiptLink, other: ReceiptLink): Problem | undefined {
  const name = `round ${record.round} of table ${record.table}`;
  if (record.commitmentHash !== other.commitmentHash) {
    return { code: 'two-commitments', message: `${name} has two different commitments` };
  }
  if (record.lockHash !== undefined && other.lockHash !== undefined && record.lockHash !== other.lockHash) {
    return { code: 'two-locks', message: `${name} has two different locks` };
  }
  const isOtherFinal = other.lockHash !== undefined || other.hash !== undefined;
  if (isOtherFinal && record.lockHash !== other.lockHash) {
    return { code: 'two-results', message: `${name} was both locked and cancelled` };
  }
  if (other.hash !== undefined && record.hash !== other.hash) {
    return { code: 'two-results', message: `${name} has two different results` };
  }
  return undefined;
}

/** The same for two receipts, of which either may stop early. */
export function findReceiptConflict(one: ReceiptLink, other: ReceiptLink): Problem | undefined {
  const isOneFurther = one.hash !== undefined || (other.hash ?? other.lockHash) === undefined;
  if (isOneFurther) return findConflict(one, other);
  return findConflict(other, one);
}

/** Compares a record with the next round of its table. */
export function findBreak(
  earlier: RoundLink | undefined,
  later: ReceiptLink | undefined,
): Problem | undefined {
  if (!earlier || !later) return undefined;
  const name = `round ${later.round} of table ${later.table}`;
  if (later.previous !== earlier.hash) {
    return { code: 'broken-chain', message: `${name} follows another record of round ${earlier.round}` };
  }
  // The one piece of timing that records do prove: the lock covers, by hash, the beacon of the round before.
  const { beacon } = later;
  if (beacon && beacon.chain === earlier.beacon?.chain && beacon.round <= earlier.beacon.round) {
    return { code: 'late-lock', message: `${name} was locked after its beacon ${beacon.round} was public` };
  }
  return undefined;
}

/** Checks a whole log, where each table's rounds run from 1 in order. Holds one link for each table. */
export class TableChains {
  readonly #latest = new Map<string, RoundLink>();

  last(table: string): RoundLink | undefined {
    return this.#latest.get(table);
  }

  /** 0 for a table with no record. */
  lastRound(table: string): number {
    return this.#latest.get(table)?.round ?? 0;
  }

  /** Carries on after a problem, so that one gap is reported once. */
  add(link: RoundLink): Problem | undefined {
    const { table, round } = link;
    const latest = this.#latest.get(table);
    const expected = (latest?.round ?? 0) + 1;
    if (round < expected) {
      const conflict = latest?.round === round ? findConflict(latest, link) : undefined;
      return (
        conflict ?? { code: 'repeated-round', message: `round ${round} of table ${table} is out of turn` }
      );
    }
    this.#latest.set(table, link.beacon ? link : { ...link, beacon: latest?.beacon });
    if (round === expected) return findBreak(latest, link);
    const missing = round - expected === 1 ? `round ${expected}` : `rounds ${expected} to ${round - 1}`;
    return { code: 'missing-round', message: `table ${table} lacks ${missing}` };
  }
}

/**
 * Checks a selection of records, such as one player's: any order, with gaps and repeats. Each is compared
 * with at least the `window` records before it.
 */
export class RoundSelection {
  #recent = new Map<string, RoundLink>();
  #older = new Map<string, RoundLink>();

  constructor(readonly window = 50_000) {}

  has(link: RoundLink): boolean {
    return this.find(link.table, link.round)?.hash === link.hash;
  }

  add(link: RoundLink): Problem | undefined {
    const { table, round } = link;
    const same = this.find(table, round);
    if (same) return findConflict(same, link);
    if (this.#recent.size >= this.window)
      [this.#older, this.#recent] = [this.#recent, new Map<string, RoundLink>()];
    this.#recent.set(roundKey(link), link);
    return findBreak(this.find(table, round - 1), link) ?? findBreak(link, this.find(table, round + 1));
  }

  find(table: string, round: number): RoundLink | undefined {
    const key = roundKey({ table, round });
    return this.#recent.get(key) ?? this.#older.get(key);
  }
}
