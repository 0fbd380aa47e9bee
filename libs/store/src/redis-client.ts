import { Cluster, Command, Redis, type RedisOptions } from 'ioredis';
import { SHARDS, keysOfShard } from './layout.js';

export type RedisClient = Redis | Cluster;

const DEFAULT_PORT = 6379;
const DEFAULT_SENTINEL_PORT = 26379;
const CONNECT_TIMEOUT_MS = 2_000;

const SLOTS = SHARDS.map((shard) => new Command('get', [keysOfShard(shard).meta]).getSlot());

/**
 * `redis[s]+cluster://[user:password@]host:port,host:port`, or
 * `redis[s]+sentinel://…/master-name[?sentinelUsername=…&sentinelPassword=…]`.
 */
const MANY_HOSTS =
  /^redis(?<tls>s?)\+(?<mode>cluster|sentinel):\/\/(?:(?<login>[^/?#]*)@)?(?<hosts>[^/?@]+)(?:\/(?<name>[^?@]*))?(?<query>\?.*)?$/;

export function isRedisUrl(url: string): boolean {
  if (/^unix:./.test(url)) return true;
  if (!isPercentEncoded(url)) return false;
  const many = MANY_HOSTS.exec(url)?.groups;
  if (!many) return /^rediss?:\/\//.test(url) && URL.canParse(url);
  const isHost = (address: string): boolean =>
    /\S/.test(address) && URL.canParse(`redis://${address.trim()}`);
  return (many.hosts ?? '').split(',').every(isHost) && (many.mode === 'cluster' || Boolean(many.name));
}

function isPercentEncoded(text: string): boolean {
  try {
    decodeURIComponent(text);
    return true;
  } catch {
    return false;
  }
}

const retryDelayMs = (attempt: number): number => Math.min(attempt * 50, 500);

/**
 * A command is never queued or sent again behind the caller's back. A lost reply is an error, after which
 * the caller looks at what happened. A `WAIT` that was sent again on a new connection would prove nothing.
 */
const OPTIONS = {
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  maxRetriesPerRequest: 0,
  socketTimeout: 4_000,
  connectTimeout: CONNECT_TIMEOUT_MS,
  maxLoadingRetryTime: 200,
  maintNotifications: 'disabled',
  protocol: 2,
  // A master that was demoted in a failover keeps its connections open.
  reconnectOnError: (error) => error.message.includes('READONLY'),
} satisfies RedisOptions;

/** The client is not yet connected. */
export function createRedisClient(url: string): RedisClient {
  const single = { ...OPTIONS, lazyConnect: true, enableOfflineQueue: false, retryStrategy: retryDelayMs };
  if (url.startsWith('unix:')) return new Redis({ ...single, path: url.slice('unix:'.length) });
  const many = MANY_HOSTS.exec(url)?.groups;
  if (!many) return new Redis(url, single);

  const { username, password } = new URL(`redis://${many.login ?? ''}@host`);
  const access = {
    username: decodeURIComponent(username) || undefined,
    password: decodeURIComponent(password) || undefined,
    tls: many.tls ? {} : undefined,
  };
  const nodes = (many.hosts ?? '').split(',').map((address) => {
    const { hostname, port } = new URL(`redis://${address.trim()}`);
    const usualPort = many.mode === 'sentinel' ? DEFAULT_SENTINEL_PORT : DEFAULT_PORT;
    return { host: hostname.replace(/^\[|\]$/g, ''), port: port ? Number(port) : usualPort };
  });
  if (many.mode === 'sentinel') {
    // A plus sign in a password is no space.
    const query = new URLSearchParams(many.query?.replaceAll('+', '%2B'));
    return new Redis({
      ...single,
      ...access,
      sentinels: nodes,
      name: many.name,
      sentinelUsername: query.get('sentinelUsername') ?? undefined,
      sentinelPassword: query.get('sentinelPassword') ?? undefined,
      sentinelTLS: access.tls,
      // Without this, one frozen Sentinel would keep the others from ever being asked.
      sentinelCommandTimeout: CONNECT_TIMEOUT_MS,
      sentinelRetryStrategy: retryDelayMs,
      sentinelReconnectStrategy: retryDelayMs,
      enableTLSForSentinelMode: access.tls !== undefined,
      failoverDetector: true,
    });
  }
  return new Cluster(nodes, {
    lazyConnect: true,
    enableOfflineQueue: false,
    slotsRefreshInterval: 5_000,
    clusterRetryStrategy: retryDelayMs,
    redisOptions: { ...OPTIONS, ...access },
  });
}

/**
 * The connection to a shard's master, as last heard. What is sent on it is never redirected: Cluster would
 * send a script on to another node, and leave the `WAIT` behind it where it was.
 */
export function masterOf(redis: RedisClient, shard: number): Redis | undefined {
  if (!(redis instanceof Cluster)) return redis;
  const address = redis.slots[SLOTS[shard] ?? 0]?.[0];
  return redis.nodes().find(({ options }) => `${options.host ?? ''}:${options.port ?? 0}` === address);
}
