import type { Paid } from '#audit/paid';
import type { BeaconChain } from '#dealer/beacon';
import type { CancelReason, Note, RoundRecord } from '#protocol/statements';
import type { FinishedRound } from '#protocol/table-view';

/** A bet that this client made, or tried to. */
export interface Stake {
  readonly amount: number;
  readonly options: unknown;
  readonly seed: string;
  readonly isAcknowledged?: true;
}

export interface SentMove {
  readonly id: string;
  readonly move: string;
  /** See `ActCommand`. */
  readonly turn: number;
  /** By the view when it was sent. */
  readonly wasLegal: boolean;
  readonly isAcknowledged?: true;
}

/** The signed statements of a round. One that vanished, or failed before its end, has no result. */
export type Statements = Omit<RoundRecord, 'result'> & { readonly result?: Note };

/** The player's place in a view, which nobody signs. */
export interface Part {
  readonly seat: number;
  readonly staked: number;
  /** The seat's own moves. */
  readonly moveCount: number;
}

/** What the service showed this client of a round. */
export interface Seen {
  readonly commitment: Note;
  /** The hash of the round before, if the client saw that end. */
  readonly previous?: string;
  lock?: Note;
  lockSeenUnixMs?: number;
  /** The game's view and the player's part, after so many moves. */
  plays: { readonly moveCount: number; readonly play: unknown; readonly part?: Part }[];
  /** The bets that the table showed at the end, and what it credited for each. */
  ending?: Pick<FinishedRound, 'bets' | 'payouts'>;
  /** The player's stack and stake while the round was open. */
  chips?: number;
  /** The same at the next sight. After a gap, another device may have changed them honestly. */
  after?: { readonly chips: number; readonly isBeyondDoubt: boolean };
  /** The longest time for a move that the table has shown. */
  moveMs: number;
  /** The turn that the player is free to take, and since when. */
  turn?: { readonly number: number; readonly sinceUnixMs: number };
  /** For how long each turn has been open to the player in this tab before that. */
  readonly turnsOpenMs: Record<number, number>;
  /** A second commitment or lock. */
  rival?: Statements;
  /** Contradictions that were plain without the result. */
  readonly faults: string[];
  /** Likewise, but with a possible honest cause. */
  readonly doubts: string[];
}

/** What this client did in a round. */
export interface Done {
  readonly stakes: readonly Stake[];
  readonly reveal?: 'sent' | 'acknowledged';
  readonly moves: readonly SentMove[];
  /** Whether the player asked to leave after the last bet. */
  readonly hasLeft?: boolean;
  /** For how long each turn was open to the player, in the tab that showed it longest. */
  readonly longestTurnsMs: Readonly<Record<number, number>>;
}

/** All that a verdict rests on, as plain JSON, so that a page can have it judged in a worker. */
export interface Evidence extends Seen, Done {
  readonly table: string;
  readonly round: number;
  readonly player: string | undefined;
  /** Absent if the service would not produce it. */
  readonly record: RoundRecord | undefined;
  /** Already checked against the pinned key. */
  readonly keyStatements: readonly Note[];
  readonly beaconChains: readonly BeaconChain[];
}

export interface Verdict {
  /** `degraded`: the record is correct, but the house had a chance to cheat in a way that it cannot show. */
  readonly status: 'verified' | 'degraded' | 'failed';
  readonly reasons: readonly string[];
  readonly table: string;
  readonly round: number;
  /** The player's receipt. */
  readonly record: Statements;
  /** A second receipt for a failed round, with statements that contradict `record`. */
  readonly rival?: Statements;
  readonly cancelled?: CancelReason;
  /** The player's part, if the lock holds a bet of theirs. */
  readonly bet?: Paid;
}

export type Judge = (evidence: Evidence) => Promise<Verdict>;
