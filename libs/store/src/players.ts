import { randomBytes, timingSafeEqual } from 'node:crypto';
import { sha256Hex } from '#primitives';
import type { Account } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import { keysFor } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { newMovement, walletAccount, type JournalEntry } from './transfer.js';

const createGuest = loadScript('create-guest');
const readAccount = loadScript('read-account');

const GUEST_TOKEN = /^(?<player>[0-9a-f]{20})\.[\w-]{43}$/;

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

/** Players and their wallets. */
export class Players {
  constructor(private readonly link: Link) {}

  /** The token is returned only here. Redis keeps its hash. */
  async createGuest(name: string, amount: number): Promise<Identity & { token: string }> {
    const player = newPlayerId();
    const token = `${player}.${randomBytes(32).toString('base64url')}`;
    const journal: JournalEntry = { kind: 'grant', ...newMovement(player, amount) };
    const keys = keysFor(player);
    await this.link.run(createGuest, keys.shard, (call) => ({
      player: call.key(keys.player(player)),
      guests: call.key(keys.guests),
      accounts: call.key(keys.accounts),
      outbox: call.key(keys.outbox),
      id: player,
      name: call.text(name),
      tokenHash: sha256Hex(token),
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
    const [name, tokenHash, suspended] = await this.link.read((redis) =>
      redis.hmget(keysFor(player).player(player), 'name', 'tokenHash', 'suspended'),
    );
    if (!name || !tokenHash || !timingSafeEqual(Buffer.from(tokenHash), Buffer.from(sha256Hex(token)))) {
      throw new RefusalError('auth.invalid');
    }
    if (suspended) throw new RefusalError('auth.suspended');
    return { player, name };
  }

  async account(player: string): Promise<Account | undefined> {
    const keys = keysFor(player);
    const [name, balance, tables] = await this.link.run<[string | null, string, string[]]>(
      readAccount,
      keys.shard,
      (call) => ({
        player: call.key(keys.player(player)),
        accounts: call.key(keys.accounts),
        seats: call.key(keys.seats(player)),
        account: walletAccount(player),
      }),
    );
    return name === null ? undefined : { player, name, balance: Number(balance), tables };
  }
}
