import type { BeaconChain } from '#dealer/beacon';
import { Keyring } from './keyring.js';
import { Link, StoreUnavailableError } from './link.js';
import { MasterKeyFile } from './master-keys.js';
import { Players } from './players.js';
import { createRedisClient, isRedisUrl, type RedisClient } from './redis-client.js';
import { Repeating } from './repeating.js';
import { SetupError } from './setup-error.js';
import { Subscriptions } from './subscriptions.js';
import { Summaries } from './summaries.js';
import { SWEEP_PAUSE_MS, Sweeper } from './sweeper.js';
import { Tables } from './tables.js';
import { Transfers } from './transfers.js';

const CONNECT_TIMEOUT_MS = 10_000;
const TIDY_PAUSE_MS = 1_000;
/** Sweeps notice a newer keyring. This notices one that has vanished, or is from another history. */
const KEYRING_PAUSE_MS = 5_000;

export interface StoreOptions {
  readonly redisUrl: string;
  /** How many replicas must have a write before it counts. By default all that keep up. */
  readonly replicas?: number;
  readonly masterKeyFile: string;
  readonly maxBacklog: number;
  readonly beaconChains: readonly BeaconChain[];
  /** Sees the link before anything is read or written through it. */
  readonly guard?: (link: Link) => Promise<void>;
  /** Told of every failure that has no caller to tell. */
  readonly report: (error: unknown) => void;
}

/** One gateway's access to everything that is live. */
export class Store {
  readonly sweeper: Sweeper;
  readonly tables: Tables;
  readonly transfers: Transfers;
  readonly players: Players;
  readonly summaries: Summaries;
  private readonly subscriptions: Subscriptions;
  private readonly jobs: Repeating[] = [];

  private constructor(
    readonly link: Link,
    readonly keyring: Keyring,
    private readonly options: StoreOptions,
  ) {
    const { maxBacklog, beaconChains, report } = options;
    const subscriptions = (this.subscriptions = new Subscriptions(link.redis, report));
    this.sweeper = new Sweeper(link, keyring, maxBacklog);
    this.tables = new Tables({ link, subscriptions, keyring, sweeper: this.sweeper, beaconChains, report });
    this.transfers = new Transfers(link, this.tables, this.sweeper);
    this.players = new Players(link);
    this.summaries = new Summaries(link);
    this.tables.on('cashOut', (ticket) => void this.transfers.complete(ticket).catch(report));
    this.sweeper.on('abandoned', (ticket) => void this.transfers.complete(ticket).catch(report));
    this.sweeper.on('due', (table) => void this.tables.submit(table, { type: 'tick' }));
  }

  /** Throws `SetupError` for whatever the operator must put right. */
  static async open(options: StoreOptions): Promise<Store> {
    const link = await openLink(options);
    try {
      await options.guard?.(link);
      const keyring = new Keyring(link, new MasterKeyFile(options.masterKeyFile));
      await keyring.open();
      const store = new Store(link, keyring, options);
      await store.start();
      return store;
    } catch (error) {
      return giveUp(link.redis, error);
    }
  }

  /** Runs a job until the store is closed. */
  every(pauseMs: number, job: () => Promise<unknown> | undefined): void {
    this.jobs.push(new Repeating(pauseMs, job, this.options.report));
  }

  async stopJobs(): Promise<void> {
    await Promise.all(this.jobs.map((job) => job.stop()));
  }

  async close(): Promise<void> {
    await this.stopJobs();
    await this.transfers.settled();
    this.subscriptions.close();
    this.link.redis.disconnect();
  }

  private async start(): Promise<void> {
    await this.sweeper.sweepAll();
    // Each group has its own loop, so that one node of a cluster being down stops no other's clocks.
    for (const shards of this.link.shardGroups)
      this.every(SWEEP_PAUSE_MS, () => this.sweeper.sweepDue(shards));
    this.every(TIDY_PAUSE_MS, () => {
      this.tables.tidy();
      return undefined;
    });
    this.every(KEYRING_PAUSE_MS, () => this.keyring.refresh());
  }
}

/** Throws `SetupError`. */
export async function openLink(
  options: Pick<StoreOptions, 'redisUrl' | 'replicas' | 'report'>,
): Promise<Link> {
  if (!isRedisUrl(options.redisUrl)) {
    throw new SetupError(
      'REDIS_URL must be redis://HOST, rediss://HOST, redis+sentinel://HOST,HOST/NAME, redis+cluster://HOST,HOST or unix:PATH, with any % / ? # in a password percent-encoded',
    );
  }
  const redis = createRedisClient(options.redisUrl);
  try {
    await connect(redis);
    redis.on('error', options.report);
    return await Link.open(redis, options.replicas);
  } catch (error) {
    return giveUp(redis, error);
  }
}

function giveUp(redis: RedisClient, error: unknown): never {
  redis.disconnect();
  if (!(error instanceof StoreUnavailableError)) throw error;
  const { cause } = error;
  throw cause instanceof SetupError ? cause : new SetupError(`cannot use Redis: ${(cause as Error).message}`);
}

async function connect(client: RedisClient): Promise<void> {
  let cause = 'no answer';
  client.on('error', (failure: Error & { lastNodeError?: Error }) => {
    // A cluster's own message names no cause.
    const error = failure.lastNodeError ?? failure;
    cause = error.message || String(error);
  });
  const timer = setTimeout(() => {
    client.disconnect();
  }, CONNECT_TIMEOUT_MS);
  try {
    await client.connect();
  } catch {
    throw new SetupError(`cannot connect to Redis: ${cause}`);
  } finally {
    clearTimeout(timer);
  }
}
