import { keysFor, keysOfShard } from './layout.js';
import { loadScript } from './script.js';
import type { Store } from './store.js';

const suspendScript = loadScript('suspend');

/** A suspended player cannot connect or sit, and leaves every table as soon as its round allows. */
export async function setSuspended(store: Store, player: string, suspended: boolean): Promise<void> {
  const keys = keysFor(player);
  await store.link.run(suspendScript, keys.shard, (call) => ({
    player: call.key(keys.player(player)),
    evictions: call.key(keys.evictions),
    id: player,
    suspended,
  }));
  if (suspended) await evict(store, player);
}

/** Finishes what a crash cut short, and unseats a player whose buy-in was on its way at the suspension. */
export async function evictSuspended(store: Store): Promise<void> {
  const waiting = await store.link.read((redis) =>
    Promise.all(
      store.link.shardGroups.map((shards) =>
        redis.sunion(shards.map((shard) => keysOfShard(shard).evictions)),
      ),
    ),
  );
  for (const player of waiting.flat()) await evict(store, player);
}

async function evict({ players, tables, transfers, link }: Store, player: string): Promise<void> {
  const found = await players.find(player);
  if (!found?.tables.length) {
    await link.read((redis) => redis.srem(keysFor(player).evictions, player));
  } else if (found.suspended) {
    await Promise.all(found.tables.map((table) => tables.submit(table, { type: 'remove', player })));
    await transfers.settled(player);
  }
}
