import type { CancelReason, CutShortReason, LockedBet, Note, RecordedMove } from './statements.js';
import type { LeaveReason, TableConfig, TableStatus, TableTime, TableView } from './table-view.js';

/** Everything that can happen at a table. Every event is public: this list is the allow-list. */
export type TableEvent =
  | { readonly type: 'status'; readonly status: TableStatus; readonly idleDeadline: TableTime }
  | { readonly type: 'change-planned'; readonly config: TableConfig }
  | { readonly type: 'changed'; readonly config: TableConfig }
  | {
      readonly type: 'sat';
      readonly seat: number;
      readonly player: string;
      readonly name: string;
      readonly stack: number;
      readonly idleDeadline?: TableTime;
    }
  | { readonly type: 'leaving'; readonly seat: number; readonly reason: LeaveReason }
  /** A bet that is not yet locked leaves with its seat. */
  | { readonly type: 'left'; readonly seat: number; readonly reason: LeaveReason }
  | { readonly type: 'committed'; readonly round: number; readonly commitment: Note; readonly hash: string }
  | ({ readonly type: 'bet'; readonly deadline: TableTime } & LockedBet)
  | { readonly type: 'locked'; readonly lock: Note; readonly deadline: TableTime }
  | { readonly type: 'revealed'; readonly seat: number; readonly seed: string }
  | { readonly type: 'withheld'; readonly seat: number }
  | { readonly type: 'dealing'; readonly deadline: TableTime }
  | { readonly type: 'cut-short'; readonly reason: CutShortReason }
  | {
      readonly type: 'dealt';
      readonly beaconSignature?: string;
      readonly play: readonly unknown[];
      readonly moveDeadline: TableTime;
    }
  | ({
      readonly type: 'moved';
      readonly cost: number;
      readonly play: readonly unknown[];
      readonly moveDeadline: TableTime;
    } & RecordedMove)
  | {
      readonly type: 'settled';
      readonly result: Note;
      /** One for each locked bet, in order. */
      readonly payouts: readonly number[];
      readonly idleDeadline: TableTime;
    }
  | { readonly type: 'cancelled'; readonly result: Note; readonly reason: CancelReason };

/** `<number of the last event>-<random token>`. After a failover, two histories can reach the same number. */
export type Version = string;

export function eventNumber(version: Version): number {
  return parseInt(version, 10);
}

/** The events of one commit. The last has the number in `version`; those before it count down. */
export interface EventsMessage {
  readonly table: string;
  readonly version: Version;
  readonly now: TableTime;
  readonly events: readonly TableEvent[];
}

export interface SnapshotMessage {
  readonly table: string;
  readonly version: Version;
  readonly now: TableTime;
  readonly view: TableView;
}

export interface LobbyTable {
  readonly id: string;
  readonly kind: string;
  readonly status: TableStatus;
  readonly config: TableConfig;
  readonly seated: number;
  readonly spectators: number;
  /** The expected payout of a bet of 1 under the best play. Null until it has been worked out. */
  readonly returnToPlayer: number | null;
  readonly rounds: number;
  /** The share of all settled rounds in which some seat was withheld. */
  readonly withheldRate: number;
}

export interface LobbyPage {
  readonly tables: readonly LobbyTable[];
  /** The `after` of the next page. Null on the last. */
  readonly next: string | null;
}

/** What the service sends without being asked. */
export interface ServerMessages {
  events: EventsMessage;
  snapshot: SnapshotMessage;
  /** The page last asked for with `lobby`, whenever it has changed. */
  lobby: LobbyPage;
  /** The key history has grown to this many statements. */
  keys: { readonly length: number };
  /** Repeated while this gateway cannot reach a watched table's store. Another gateway may be able to. */
  unavailable: { readonly code: 'service.unavailable'; readonly tables: readonly string[] };
  /** The reply to a command that was sent without an acknowledgement callback. */
  reply: { readonly command: string; readonly reply: unknown };
}
