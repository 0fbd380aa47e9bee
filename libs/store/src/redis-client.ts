import { Cluster, Redis, type RedisOptions } from 'ioredis';

export type RedisClient = Redis | Cluster;

const DEFAULT_PORT = 6379;
const DEFAULT_SENTINEL_PORT = 26379;

/** `redis[s]+cluster://[user:password@]host:port,host:port` or `redis[s]+sentinel://…/master-name`. */
const MANY_HOSTS =
  /^redis(?<tls>s?)\+(?<mode>cluster|sentinel):\/\/(?:(?<login>.*)@)?(?<hosts>[^/]+)\/?(?<name>.*)$/;

export function isRedisUrl(url: string): boolean {
  return /^unix:./.test(url) || MANY_HOSTS.test(url) || (/^rediss?:\/\//.test(url) && URL.canParse(url));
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
  connectTimeout: 2_000,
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
    return new Redis({
      ...single,
      ...access,
      sentinels: nodes,
      name: many.name,
      enableTLSForSentinelMode: access.tls !== undefined,
      failoverDetector: true,
    });
  }
  return new Cluster(nodes, {
    lazyConnect: true,
    enableOfflineQueue: false,
    shardedSubscribers: true,
    slotsRefreshInterval: 1_000,
    clusterRetryStrategy: retryDelayMs,
    redisOptions: { ...OPTIONS, ...access },
  });
}
