import { randomBytes, timingSafeEqual } from 'node:crypto';
import { sha256Hex } from '#primitives';
import type { AdminPlayer, Page } from '#protocol/admin';
import type { Account } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import { renewGuest } from './guest-expiry.js';
import { SHARDS, keysFor, keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { newMovement, walletAccount, type JournalEntry } from './transfer.js';

const claimField = loadScript('claim-field');
const enrol = loadScript('enrol');
const createGuest = loadScript('create-guest');
const readAccount = loadScript('read-account');

/** So that a crowd that reconnects at once writes nothing. */
export const RENEW_GUEST_MS = 3_600_000;

const GUEST_TOKEN = /^(?<player>[0-9a-f]{20})\.[\w-]{43}$/;

/** An operator's id for a player. It is compared exactly, so stray spaces would make a second player. */
export const SUBJECT_PATTERN = /^(?!\s)[^\p{Cc}\p{Cs}]{1,255}(?<!\s)$/u;

type Field = string | null;
type StoredAccount = [[Field, Field, Field, Field], balance: string, tables: string[]];

export interface Identity {
  /** Opaque, and the only thing about a player that records hold. */
  readonly player: string;
  readonly name: string;
  /** After this, the player may finish a round and leave, but not sit or bet. */
  readonly expiresAtMs?: number;
}

export function newPlayerId(): string {
  return randomBytes(10).toString('hex');
}

/** What an operator's player is called until a token names them. */
export function firstNameOf(player: string): string {
  return `Player ${player.slice(0, 4)}`;
}

/** Players and their wallets. */
export class Players {
  constructor(private readonly link: Link) {}

  /** The token is returned only here. Redis keeps its hash. */
  async createGuest(name: string, amount: number): Promise<Identity & { token: string }> {
    const player = newPlayerId();
    const token = `${player}.${randomBytes(32).toString('base64url')}`;
    const guest = { name, tokenHash: sha256Hex(token) };
    const journal: JournalEntry = { kind: 'grant', ...newMovement(player, amount), guest };
    const keys = keysFor(player);
    await this.link.run(createGuest, keys.shard, (call) => ({
      player: call.key(keys.player(player)),
      players: call.key(keys.players),
      guests: call.key(keys.guests),
      accounts: call.key(keys.accounts),
      outbox: call.key(keys.outbox),
      id: player,
      name: call.text(name),
      tokenHash: guest.tokenHash,
      account: walletAccount(player),
      amount: String(amount),
      journal: call.text(JSON.stringify(journal)),
      unixMs: journal.unixMs,
    }));
    return { player, name, token };
  }

  /** Throws `RefusalError`. */
  async identifyGuest(token: string): Promise<Identity> {
    const player = GUEST_TOKEN.exec(token)?.groups?.player;
    if (player === undefined) throw new RefusalError('auth.invalid');
    const keys = keysFor(player);
    const [[name, tokenHash, suspended], seenMs] = await this.link.read((redis) =>
      Promise.all([
        redis.hmget(keys.player(player), 'name', 'tokenHash', 'suspended'),
        redis.zscore(keys.guests, player),
      ]),
    );
    if (!name || !tokenHash || !timingSafeEqual(Buffer.from(tokenHash), Buffer.from(sha256Hex(token)))) {
      throw new RefusalError('auth.invalid');
    }
    if (suspended) throw new RefusalError('auth.suspended');
    if (Date.now() - Number(seenMs) > RENEW_GUEST_MS) await renewGuest(this.link, player);
    return { player, name };
  }

  /** The player that an operator's id stands for, made on first sight. A name replaces the one kept. */
  async enrol(subject: string, name?: string): Promise<Identity & { suspended: boolean }> {
    const subjects = keysFor(subject);
    const player = await this.link.run<string>(claimField, subjects.shard, (call) => ({
      hash: call.key(subjects.subjects),
      field: call.text(subject),
      value: call.text(newPlayerId()),
    }));
    const keys = keysFor(player);
    const [kept, suspended] = await this.link.run<[string, string | null]>(enrol, keys.shard, (call) => ({
      player: call.key(keys.player(player)),
      players: call.key(keys.players),
      id: player,
      subject: call.text(subject),
      name: name === undefined ? undefined : call.text(name),
      firstName: firstNameOf(player),
      unixMs: String(Date.now()),
    }));
    return { player, name: kept, suspended: suspended !== null };
  }

  async withSubject(subject: string): Promise<AdminPlayer | undefined> {
    const player = await this.link.read((redis) => redis.hget(keysFor(subject).subjects, subject));
    return player === null ? undefined : this.find(player);
  }

  /** What a player is told of their own account. */
  async account(player: string): Promise<Account | undefined> {
    const found = await this.find(player);
    return found && { player, name: found.name, balance: found.balance, tables: found.tables };
  }

  async find(player: string): Promise<AdminPlayer | undefined> {
    const keys = keysFor(player);
    const [[name, subject, suspended, createdAtMs], balance, tables] = await this.link.run<StoredAccount>(
      readAccount,
      keys.shard,
      (call) => ({
        player: call.key(keys.player(player)),
        accounts: call.key(keys.accounts),
        seats: call.key(keys.seats(player)),
        account: walletAccount(player),
      }),
    );
    if (name === null) return undefined;
    const createdAt = new Date(Number(createdAtMs)).toISOString();
    return {
      player,
      name,
      subject,
      suspended: suspended !== null,
      balance: Number(balance),
      tables,
      createdAt,
    };
  }

  /** In order of id. */
  async list(after: string | undefined, limit: number): Promise<Page<AdminPlayer>> {
    const from = after === undefined ? '-' : `(${after}`;
    const byShard = await this.link.read((redis) =>
      Promise.all(
        SHARDS.map((shard) =>
          redis.zrangebylex(keysOfShard(shard).players, from, '+', 'LIMIT', 0, limit + 1),
        ),
      ),
    );
    const ids = byShard.flat().sort();
    const found = await Promise.all(ids.slice(0, limit).map((id) => this.find(id)));
    const next = ids.length > limit ? (ids[limit - 1] ?? null) : null;
    return { items: found.filter((player) => player !== undefined), next };
  }
}
