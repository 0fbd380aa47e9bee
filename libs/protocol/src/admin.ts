import type { Account } from './commands.js';
import type { KeyType } from './key-chain.js';
import type { TableConfig, TableStatus } from './table-view.js';

/** From the lowest. Each may do all that the ones before it may. */
export const ROLES = ['read-only', 'cashier', 'owner'] as const;
export type Role = (typeof ROLES)[number];

export const MAX_ADMIN_PAGE = 200;

export interface Page<Item> {
  readonly items: readonly Item[];
  /** The `after` of the next page. Null on the last. */
  readonly next: string | null;
}

export interface AdminKey {
  readonly id: string;
  readonly type: KeyType;
  readonly publicKey: string;
  readonly status: 'current' | 'retired' | 'revoked';
  readonly createdAt: string;
  readonly revokedAt?: string;
  /** False once the secret has been erased. */
  readonly hasSecret: boolean;
}

/** The age in seconds at which each kind of key is replaced. Null for never. */
export type KeySchedule = Readonly<Record<KeyType, number | null>>;

export interface MasterKeyFacts {
  readonly id: string;
  readonly createdAt: string;
}

export interface KeysPage extends Page<AdminKey> {
  readonly master: MasterKeyFacts;
  readonly schedule: KeySchedule;
}

export interface AdminTable {
  readonly id: string;
  /** The table that quick join opened this one as a copy of, or its own id. */
  readonly kind: string;
  readonly status: TableStatus;
  readonly config: TableConfig;
  /** A change that waits for the round under way to end. */
  readonly nextConfig: TableConfig | null;
  readonly seated: number;
  readonly rounds: number;
  readonly withheldRounds: number;
  /** Stakes taken less payouts made. */
  readonly house: number;
  /** Under `config` and best play; 1 is 100%. A list does not wait for it, and has null until it is known. */
  readonly returnToPlayer: number | null;
  /** The same under `nextConfig`. */
  readonly nextReturnToPlayer: number | null;
}

/** What an admin is told of a return to player, if anything. */
export function returnWarning(returnToPlayer: number | null): string | undefined {
  return (returnToPlayer ?? 0) >= 1 ? 'Warning: the house has no edge under these rules.' : undefined;
}

export interface AdminTableDetail extends AdminTable {
  readonly players: readonly { readonly seat: number; readonly player: string; readonly stack: number }[];
}

export interface AdminPlayer extends Account {
  /** The operator's own id for the player. Null for a guest. */
  readonly subject: string | null;
  readonly suspended: boolean;
  readonly createdAt: string;
}

export interface Payment {
  /** The id of the journal entry. */
  readonly id: string;
  readonly kind: 'deposit' | 'withdrawal' | 'grant';
  readonly player: string;
  readonly amount: number;
  /** The wallet just after this payment. */
  readonly balance: number;
  readonly unixMs: number;
}

export interface LedgerProblem {
  readonly kind: 'shard-sum' | 'account' | 'negative-wallet' | 'table' | 'transfers';
  readonly message: string;
}

export interface LedgerReport {
  readonly ok: boolean;
  readonly problems: readonly LedgerProblem[];
  readonly wallets: number;
  readonly tables: number;
}

export interface AdminToken {
  readonly name: string;
  readonly role: Role;
  readonly createdAt: string;
  readonly revokedAt?: string;
}
