import { readSettings } from '#gateway/settings';
import { SetupError } from '#store/setup-error';
import { Variables } from '#gateway/variables';
import { UsageError } from '../outcome.js';
import { lockDataDirectory, makeDataDirectory } from './data-directory.js';
import { explainListenError, type Place } from './place.js';
import { PrivateRedis } from './private-redis.js';

export interface Service {
  readonly url: string;
  /** The private Redis's socket, if there is one. */
  readonly redisSocket?: string;
  stop(): Promise<void>;
}

/** Starts the gateway and what it rests on. If any part fails, those already started are stopped. */
export async function openService(place: Place, env: NodeJS.ProcessEnv): Promise<Service> {
  const variables = new Variables(env);
  const givenRedisUrl = variables.text('REDIS_URL');
  makeDataDirectory(place.dataDir);
  // With both stores elsewhere the directory holds only key files, which gateways may share.
  const isShared = givenRedisUrl !== undefined && variables.text('DATABASE_URL') !== undefined;
  const unlock = isShared ? undefined : lockDataDirectory(place.dataDir);
  const redis = givenRedisUrl === undefined ? new PrivateRedis(place.dataDir) : undefined;
  const release = async (): Promise<void> => {
    await redis?.stop();
    unlock?.();
  };

  try {
    const settings = readSettings(env, {
      ...place,
      redisUrl: givenRedisUrl ?? `unix:${redis?.socketPath ?? ''}`,
    });
    const loadNest = (): Promise<typeof import('#gateway/start')> => import('#gateway/start');
    const { startGateway } = await (redis ? redis.start(loadNest) : loadNest());
    const gateway = await startGateway(settings);
    return { url: gateway.url, redisSocket: redis?.socketPath, stop: () => gateway.stop().finally(release) };
  } catch (error) {
    await release();
    const advice = error instanceof SetupError ? error.message : explainListenError(error, place);
    throw advice === undefined ? error : new UsageError(advice);
  }
}
