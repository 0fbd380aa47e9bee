import { Cluster, type Redis } from 'ioredis';
import type { RedisClient } from './redis-client.js';
import { SetupError } from './setup-error.js';

const REQUIRED = { appendonly: 'yes', appendfsync: 'always', 'maxmemory-policy': 'noeviction' };
const MIN_MAJOR_VERSION = 7;

function serversOf(redis: RedisClient): Redis[] {
  return redis instanceof Cluster ? redis.nodes('master') : [redis];
}

/** Throws `SetupError` for a Redis that could evict or forget an acknowledged write. */
export async function checkDurability(redis: RedisClient): Promise<void> {
  for (const server of serversOf(redis)) {
    const version = /^redis_version:(\S+)/m.exec(await server.info('server'))?.[1] ?? 'unknown';
    if (!(parseInt(version, 10) >= MIN_MAJOR_VERSION)) {
      throw new SetupError(`Redis ${version} is too old: Cutcard needs ${MIN_MAJOR_VERSION}.0 or later`);
    }
    for (const [setting, wanted] of Object.entries(REQUIRED)) {
      const [, value] = (await server.config('GET', setting).catch((error: unknown) => {
        throw new SetupError(
          `cannot check Redis's ${setting}; allow CONFIG GET (${(error as Error).message})`,
        );
      })) as string[];
      if (value !== wanted) {
        throw new SetupError(
          `Redis could lose chips: set ${setting} to ${wanted} (it is ${value ?? 'unset'})`,
        );
      }
    }
  }
}

/** Whether a failover is possible, and so whether a write must reach a replica before it counts. */
export async function hasReplicas(redis: RedisClient): Promise<boolean> {
  if (!(redis instanceof Cluster) && redis.options.sentinels) return true;
  const infos = await Promise.all(serversOf(redis).map((server) => server.info('replication')));
  return infos.some((info) => /^connected_slaves:[1-9]/m.test(info));
}
