import type { AdminToken } from '#protocol/admin';
import { HOUSE, keysFor } from '#store/layout';
import type { TrailEntry } from '../read-books.js';
import { adminChanges } from '../read-for-restore.js';
import type { Mending } from './mending.js';

/**
 * Repeats the trail's revocations and suspensions. Of an action that was interrupted, the stricter reading holds.
 * Other changes since `sinceMs`, the age of Redis's data, are only listed.
 */
export async function replayTrail({ link, writer, sql, warnings }: Mending, sinceMs: number): Promise<void> {
  const revokedAtMs = new Map<string, number>();
  const suspensions = new Map<string, TrailEntry>();
  const warnOf = ({ action, target = '', actor, unixMs }: TrailEntry): void => {
    const at = new Date(unixMs).toISOString();
    if (unixMs > sinceMs)
      warnings.push(`${action} ${JSON.stringify(target)} by ${actor} at ${at} may need doing again`);
  };
  for await (const entry of adminChanges(sql)) {
    const { action, target = '', outcome, unixMs } = entry;
    if (action === 'tokens.revoke') revokedAtMs.set(target, unixMs);
    else if (!action.startsWith('players.')) warnOf(entry);
    else if (action === 'players.suspend' || outcome === 'ok')
      suspensions.set(target.trim().toLowerCase(), entry);
  }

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
