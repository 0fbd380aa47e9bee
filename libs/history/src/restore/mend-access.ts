import type { AdminToken } from '#protocol/admin';
import { scanKeys } from '#store/key-dump';
import { HOUSE, keysFor } from '#store/layout';
import type { Link } from '#store/link';
import type { Action } from '#store/trail';
import type { TrailEntry } from '../read-books.js';
import { adminChanges } from '../read-for-restore.js';
import type { Sql } from '../schema.js';
import { RESTORER, type Mending } from './mending.js';

interface Recorded {
  readonly revokedAtMs: Map<string, number>;
  /** The last word on each player. */
  readonly suspensions: Map<string, TrailEntry>;
  readonly others: TrailEntry[];
}

/** Of an action that was interrupted, the stricter reading holds. */
async function readRecorded(sql: Sql): Promise<Recorded> {
  const recorded: Recorded = { revokedAtMs: new Map(), suspensions: new Map(), others: [] };
  for await (const entry of adminChanges(sql)) {
    const { action, target = '', outcome, unixMs } = entry;
    if (action === 'tokens.revoke') recorded.revokedAtMs.set(target, unixMs);
    else if (!action.startsWith('players.')) recorded.others.push(entry);
    else if (action === 'players.suspend' || outcome === 'ok')
      recorded.suspensions.set(target.toLowerCase(), entry);
  }
  return recorded;
}

/** The revocations and suspensions that Redis holds and the trail lacks, as it does if the history was lost. */
export async function unrecordedBans(link: Link, sql: Sql): Promise<Action[]> {
  const { revokedAtMs, suspensions } = await readRecorded(sql);
  const bans: Action[] = [];
  for (const text of await link.read((redis) => redis.hvals(HOUSE.adminTokens))) {
    const { name, createdAt, revokedAt } = JSON.parse(text) as AdminToken;
    if (revokedAt !== undefined && (revokedAtMs.get(name) ?? -Infinity) < Date.parse(createdAt))
      bans.push({ actor: RESTORER, action: 'tokens.revoke', target: name });
  }
  for await (const keys of scanKeys(link, 'player:*')) {
    const flags = await link.read((redis) => Promise.all(keys.map((key) => redis.hexists(key, 'suspended'))));
    for (const key of keys.filter((_, index) => flags[index] === 1)) {
      const player = key.slice(key.lastIndexOf(':') + 1);
      if (suspensions.get(player)?.action !== 'players.suspend')
        bans.push({ actor: RESTORER, action: 'players.suspend', target: player });
    }
  }
  return bans;
}

/**
 * Repeats the trail's revocations and suspensions. Other changes since `sinceMs`, the age of Redis's data, are
 * only listed.
 */
export async function replayTrail({ link, writer, sql, warnings }: Mending, sinceMs: number): Promise<void> {
  const { revokedAtMs, suspensions, others } = await readRecorded(sql);
  const warnOf = ({ action, target = '', actor, unixMs }: TrailEntry): void => {
    const at = new Date(unixMs).toISOString();
    if (unixMs > sinceMs)
      warnings.push(`${action} ${JSON.stringify(target)} by ${actor} at ${at} may need doing again`);
  };
  others.forEach(warnOf);

  for (const [selector, text] of Object.entries(
    await link.read((redis) => redis.hgetall(HOUSE.adminTokens)),
  )) {
    const token = JSON.parse(text) as AdminToken;
    const atMs = revokedAtMs.get(token.name) ?? -Infinity;
    // An earlier restore may have freed the name for a new token.
    if (token.revokedAt !== undefined || atMs < Date.parse(token.createdAt)) continue;
    writer.add('HSET', HOUSE.adminTokens, selector, JSON.stringify({ ...token, revokedAt: new Date(atMs) }));
  }
  for (const [player, entry] of suspensions) {
    const key = keysFor(player).player(player);
    if (entry.action !== 'players.suspend') writer.add('HDEL', key, 'suspended');
    else if (await link.read((redis) => redis.exists(key))) writer.add('HSET', key, 'suspended', 1);
    else warnOf(entry);
    await writer.flushIfFull();
  }
  await writer.flush();
}
