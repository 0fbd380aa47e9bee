import type { SeatPayout, TableLimits } from '#games/game';

/** The format of every signed statement. Published records verify for ever, so a change needs a new number. */
export const STATEMENT_VERSION = 1;

/** The key name on every signature line. */
export const KEY_NAME = 'cutcard';

export const ID_PATTERN = /^[A-Za-z0-9_-]{1,64}$/;
export const SEED_PATTERN = /^[A-Za-z0-9_-]{1,128}$/;
export const HASH_PATTERN = /^[0-9a-f]{64}$/;

export type Scheme = 'seed-hash' | 'vrf';
export type EntropySource = 'players' | 'beacon';

/** A C2SP signed note, whole: its text, a blank line and its signature lines. */
export type Note = string;

interface Versioned {
  readonly version: typeof STATEMENT_VERSION;
}

export interface Commitment extends Versioned {
  readonly type: 'commitment';
  readonly table: string;
  readonly round: number;
  readonly game: string;
  readonly rules: unknown;
  readonly limits: TableLimits;
  readonly scheme: Scheme;
  readonly entropy: EntropySource;
  /** The drand chain hash, on beacon tables only. */
  readonly chain?: string;
  readonly salt: string;
  /** The hash of the previous round's last statement, which covers its whole record. Null in round 1. */
  readonly previous: string | null;
  /** The hex Ed25519 public key that signs every statement of this round. */
  readonly signingKey: string;
  /** On `seed-hash` tables only. */
  readonly serverSeedHash?: string;
  /** On `vrf` tables only: the hex public key. */
  readonly vrfKey?: string;
}

export interface LockedBet {
  readonly seat: number;
  readonly player: string;
  readonly amount: number;
  readonly options: unknown;
  readonly seedHash: string;
}

export interface Lock extends Versioned {
  readonly type: 'lock';
  readonly commitment: string;
  /** In ascending seat order. */
  readonly bets: readonly LockedBet[];
  /** On beacon tables only. */
  readonly beaconRound?: number;
}

export interface RecordedMove {
  readonly seat: number;
  readonly move: string;
  readonly timeout?: true;
}

/** Why a locked round was played out by timeouts alone. */
export type CutShortReason = 'key-revoked' | 'restored';

export interface Result extends Versioned {
  readonly type: 'result';
  readonly lock: string;
  /** On `players` tables only: one for each locked bet, in order. Null marks a withheld seat. */
  readonly seeds?: readonly (string | null)[];
  /** On beacon tables only: the hex BLS signature of the lock's beacon round. */
  readonly beaconSignature?: string;
  /** On `seed-hash` tables only. */
  readonly serverSeed?: string;
  /** On `vrf` tables only: hex proofs of the game's requests, in order. Empty if every seat was withheld. */
  readonly proofs?: readonly string[];
  readonly moves: readonly RecordedMove[];
  /** The game's cards or boards. Null if every seat was withheld. */
  readonly outcome: unknown;
  /** One for each locked bet, in order. A withheld seat is paid its bet back. */
  readonly payouts: readonly SeatPayout[];
  readonly cutShort?: CutShortReason;
}

export type CancelReason =
  'key-rotated' | 'key-revoked' | 'table-changed' | 'table-closed' | 'store-restarted' | 'restored';

/** Ends a round that was never locked. */
export interface Cancellation extends Versioned {
  readonly type: 'cancellation';
  readonly commitment: string;
  readonly reason: CancelReason;
  /** On `seed-hash` tables only. */
  readonly serverSeed?: string;
}

/** A round's signed statements. With no lock, `result` holds a cancellation. */
export interface RoundRecord {
  readonly commitment: Note;
  readonly lock?: Note;
  readonly result: Note;
}

/**
 * Key statements form one chain. The first announces a signing key and is signed by it; every later one is
 * signed by the signing key most recently announced before it.
 */
interface KeyChainLink extends Versioned {
  /** From 0, without gaps. */
  readonly index: number;
  /** The hash of the key statement before this one. Null for the first. */
  readonly previous: string | null;
  /** ISO 8601. */
  readonly at: string;
  /** Hex. */
  readonly publicKey: string;
}

export interface KeyAnnouncement extends KeyChainLink {
  readonly type: 'signing-key' | 'vrf-key';
}

/** Names a key that has already been replaced. */
export interface Revocation extends KeyChainLink {
  readonly type: 'revocation';
}

export type KeyStatement = KeyAnnouncement | Revocation;

/** Says that the live state was taken from a backup. Signed by the signing key of that moment. */
export interface RestoreNotice extends Versioned {
  readonly type: 'restore';
  readonly at: string;
  readonly signingKey: string;
}

export type Statement = Commitment | Lock | Result | Cancellation | KeyStatement | RestoreNotice;
