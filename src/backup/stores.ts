import { join } from 'node:path';
import { InputError } from '#audit/input-error';
import { readSettings, databasePlace } from '#gateway/settings';
import { describeFailure, openDatabase } from '#history/database';
import type { Database } from '#history/schema';
import { StoreUnavailableError, type Link } from '#store/link';
import { MasterKeyFile } from '#store/master-keys';
import { SetupError } from '#store/setup-error';
import { openLink } from '#store/store';
import { Variables } from '#gateway/variables';
import { UsageError } from '../outcome.js';
import { DirectoryInUseError, lockDataDirectory } from '../serve/data-directory.js';
import { type Place } from '../serve/place.js';
import { PrivateRedis } from '../serve/private-redis.js';

export interface Stores {
  readonly link: Link;
  readonly database: Database;
  readonly masterKeys: MasterKeyFile;
}

export interface StoresPlan {
  readonly place: Place;
  readonly env: NodeJS.ProcessEnv;
  /** Whether a `cutcard serve` may be using the data directory. */
  readonly mayBeServing: boolean;
}

/** The files that these settings expect in the data directory. */
export function localFiles({ place, env }: StoresPlan): string[] {
  const kept = { REDIS_URL: 'redis', DATABASE_URL: 'history.db' };
  return Object.entries(kept)
    .filter(([variable]) => new Variables(env).text(variable) === undefined)
    .map(([, name]) => join(place.dataDir, name));
}

/** Reaches the stores that `cutcard serve` would use, and starts the private Redis if no service has. */
export async function withStores<Result>(
  plan: StoresPlan,
  work: (stores: Stores) => Promise<Result>,
): Promise<Result> {
  const { place, env } = plan;
  const closers: (() => unknown)[] = [];
  try {
    const unlock = localFiles(plan).length > 0 ? lockUnlessServing(plan) : undefined;
    if (unlock) closers.push(unlock);
    let redisUrl = new Variables(env).text('REDIS_URL');
    if (redisUrl === undefined) {
      const redis = new PrivateRedis(place.dataDir);
      closers.push(() => redis.stop());
      if (unlock) await redis.start(() => Promise.resolve());
      redisUrl = `unix:${redis.socketPath}`;
    }
    const settings = readSettings(env, { ...place, redisUrl });
    // A lost connection also fails the next command, and is reported there.
    const link = await openLink({ redisUrl, replicas: settings.replicas, report: () => undefined });
    closers.push(() => link.redis.disconnect());
    const database = await openDatabase(databasePlace(settings));
    closers.push(() => database.sql.destroy());
    return await work({ link, database, masterKeys: new MasterKeyFile(settings.masterKeyFile) });
  } catch (error) {
    throw explained(error);
  } finally {
    for (const close of closers.reverse()) await close();
  }
}

/** Files and Redis name their own failures, which leaves the database's. */
export function explained(error: unknown): InputError {
  if (error instanceof InputError) return error;
  if (error instanceof SetupError) return new UsageError(error.message);
  if (error instanceof StoreUnavailableError)
    return new UsageError(`Redis failed: ${(error.cause as Error).message}`);
  return new UsageError(describeFailure(error));
}

function lockUnlessServing({ place, mayBeServing }: StoresPlan): (() => void) | undefined {
  try {
    return lockDataDirectory(place.dataDir);
  } catch (error) {
    if (mayBeServing && error instanceof DirectoryInUseError) return undefined;
    throw error;
  }
}
