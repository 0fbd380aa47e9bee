import { SHARDS, keysFor, keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import { newMovement, walletAccount, type JournalEntry } from './transfer.js';

const expireGuest = loadScript('expire-guest');

const GUESTS_PER_SHARD = 50;

/** Removes some of the guests who have not been seen since then. Safe to repeat, on any gateway. */
export async function expireGuests(link: Link, seenBeforeMs: number): Promise<void> {
  const idle = await link.read((redis) =>
    Promise.all(
      SHARDS.map((shard) =>
        redis.zrangebyscore(keysOfShard(shard).guests, '-inf', seenBeforeMs, 'LIMIT', 0, GUESTS_PER_SHARD),
      ),
    ),
  );
  await Promise.all(idle.flat().map((player) => expire(link, player, seenBeforeMs)));
}

/** Does nothing for a player who is not a guest. */
export async function renewGuest(link: Link, player: string): Promise<void> {
  await link.read((redis) => redis.zadd(keysFor(player).guests, 'XX', Date.now(), player));
}

async function expire(link: Link, player: string, seenBeforeMs: number): Promise<void> {
  const keys = keysFor(player);
  const account = walletAccount(player);
  const amount = (await link.read((redis) => redis.hget(keys.accounts, account))) ?? '0';
  const journal: JournalEntry = { kind: 'forfeit', ...newMovement(player, Number(amount)) };
  await link.run(expireGuest, keys.shard, (call) => ({
    player: call.key(keys.player(player)),
    players: call.key(keys.players),
    guests: call.key(keys.guests),
    seats: call.key(keys.seats(player)),
    accounts: call.key(keys.accounts),
    outbox: call.key(keys.outbox),
    id: player,
    account,
    amount,
    journal: call.text(JSON.stringify(journal)),
    seenBeforeMs,
    unixMs: String(journal.unixMs),
  }));
}
