import type { TableLimits } from '#games/game';
import type {
  CutShortReason,
  EntropySource,
  LockedBet,
  Note,
  RecordedMove,
  RoundRecord,
  Scheme,
} from './statements.js';

export const MAX_SEATS = 7;

/** The largest buy-in, bet, deposit or withdrawal, in hundredths. Sums of them stay far below 2^53. */
export const MAX_AMOUNT = 1e12;

export interface TableClocks {
  /** From the first bet to the lock. */
  readonly betMs: number;
  readonly revealMs: number;
  readonly moveMs: number;
  /** How long a seat is kept for a player who does not bet. */
  readonly idleMs: number;
}

export interface TableConfig extends TableLimits {
  readonly name: string;
  readonly game: string;
  readonly rules: unknown;
  readonly scheme: Scheme;
  readonly entropy: EntropySource;
  /** The drand chain hash, on beacon tables only. */
  readonly chain?: string;
  readonly clocks: TableClocks;
}

export type TableStatus = 'open' | 'paused' | 'closed';

/**
 * A moment on the table's clock, in milliseconds. That clock stands still while the service is down, so
 * compare it only with the `now` of a message, never with the time of day.
 */
export type TableTime = number;

export interface Seat {
  readonly seat: number;
  readonly player: string;
  readonly name: string;
  /** Chips at the seat, not counting what is at stake. */
  readonly stack: number;
  /** Absent for a player who sat down in a locked round, and so has had no chance to bet yet. */
  readonly idleDeadline?: TableTime;
  /** Set when the player asked to leave in a locked round. The seat is freed once it is settled. */
  readonly leaving?: LeaveReason;
}

export type LeaveReason = 'asked' | 'idle' | 'withheld' | 'removed' | 'table-closed' | 'table-changed';

export interface Bet extends LockedBet {
  /** The amount, with doubles, splits and insurance. Zero once a withheld bet is returned. */
  readonly staked: number;
  readonly seed?: string;
  readonly withheld?: true;
  /** When this seat's move times out. Null while it has no move to make. */
  readonly moveDeadline: TableTime | null;
}

/** `dealing` is the wait for the beacon or the VRF proofs. */
export type Phase = 'betting' | 'revealing' | 'dealing' | 'playing';

export interface Round {
  readonly number: number;
  readonly commitment: Note;
  readonly commitmentHash: string;
  readonly phase: Phase;
  /** The end of betting or revealing. Null before the first bet and during play. */
  readonly deadline: TableTime | null;
  /** In seat order. */
  readonly bets: readonly Bet[];
  readonly lock?: Note;
  readonly beaconSignature?: string;
  /** The game's own view, from the deal on. */
  readonly play?: unknown;
  readonly moves: readonly RecordedMove[];
  readonly cutShort?: CutShortReason;
}

export interface FinishedRound {
  readonly number: number;
  readonly game: string;
  readonly record: RoundRecord;
  readonly bets: readonly Bet[];
  /** What each of `bets` got back. */
  readonly payouts: readonly number[];
  readonly play?: unknown;
}

/** All that is public about a table. It is built from events alone. */
export interface TableView {
  readonly id: string;
  /** The table that this one was opened as a copy of by quick join, or its own id. */
  readonly kind: string;
  readonly status: TableStatus;
  readonly config: TableConfig;
  /** A change that applies from the next commitment on. */
  readonly nextConfig: TableConfig | null;
  /** The taken seats, in order. */
  readonly seats: readonly Seat[];
  /** Null only at a closed table. */
  readonly round: Round | null;
  readonly previous: FinishedRound | null;
}
