import type { LobbyPage, Version } from './events.js';
import type { Note } from './statements.js';
import type { TableTime } from './table-view.js';

export const MAX_LOBBY_PAGE = 200;
export const MAX_KEYS_PAGE = 500;
export const MAX_TABLES_PER_CONNECTION = 16;

interface Repeatable {
  /** Made by the client. Sending the same command again gets the first answer and changes nothing. */
  readonly id: string;
  readonly table: string;
}

interface InRound extends Repeatable {
  readonly round: number;
}

export interface WatchCommand {
  readonly table: string;
  /** The last version that the client has. Without it, or if it is too old, a snapshot is sent. */
  readonly since?: Version;
}

export interface QuickJoinCommand extends Repeatable {
  readonly buyIn: number;
}

export interface SitCommand extends QuickJoinCommand {
  readonly seat?: number;
}

export interface BetCommand extends InRound {
  /** The hash of the commitment that the player checked. */
  readonly commitment: string;
  readonly amount: number;
  readonly seedHash: string;
  readonly options?: object;
}

export interface RevealCommand extends InRound {
  readonly seed: string;
}

export interface ActCommand extends InRound {
  readonly move: string;
  /** How many moves the seat had made, timeouts included. With it, a move that comes late cannot land on another hand. */
  readonly turn?: number;
}

export type LeaveCommand = Repeatable;

export interface LobbyCommand {
  /** The page starts after this table id. */
  readonly after?: string;
  readonly limit?: number;
}

export interface KeysCommand {
  readonly from?: number;
}

export interface Seated {
  readonly table: string;
  readonly seat: number;
}

export interface Accepted {
  /** The number of the command's event. Absent if there was nothing left to do. */
  readonly event?: number;
  /** For a cash-out: what the seat is paid. */
  readonly payout?: number;
}

export interface Account {
  readonly player: string;
  readonly name: string;
  /** The wallet. Chips at tables are not in it. */
  readonly balance: number;
  /** Where the player has a seat, or chips on their way to or from one. */
  readonly tables: readonly string[];
}

/** What a client may send, and the fields of each reply beside `ok: true`. */
export interface Commands {
  watch: { send: WatchCommand; reply: { readonly version: Version; readonly now: TableTime } };
  unwatch: { send: { readonly table: string }; reply: object };
  sit: { send: SitCommand; reply: Seated };
  quickJoin: { send: QuickJoinCommand; reply: Seated };
  bet: { send: BetCommand; reply: Accepted };
  reveal: { send: RevealCommand; reply: Accepted };
  act: { send: ActCommand; reply: Accepted };
  leave: { send: LeaveCommand; reply: Accepted };
  me: { send: object; reply: Account };
  lobby: { send: LobbyCommand; reply: LobbyPage };
  leaveLobby: { send: object; reply: object };
  keys: { send: KeysCommand; reply: { readonly statements: readonly Note[]; readonly length: number } };
}

export type CommandName = keyof Commands;
