import { Cluster, type Redis } from 'ioredis';
import { RefusalError } from '#protocol/errors';
import { checkDurability } from './durability.js';
import { SHARDS, keysOfShard } from './layout.js';
import { Master } from './master.js';
import { masterOf, type RedisClient } from './redis-client.js';
import { Call, type Script } from './script.js';

const SLOTS_REFRESH_MS = 200;

/** Redis did not answer, or no replica did. Whatever was asked may or may not have happened. */
export class StoreUnavailableError extends RefusalError {
  constructor(override readonly cause: unknown) {
    super('service.unavailable');
  }
}

/** How a link gets through the shards' gates: see gate.lua. */
export interface GateAccess {
  /** A restorer's. Without one, a gate must be open for the Redis process that holds it. */
  readonly pass?: string;
  /** Tries to open the gates, and says whether a call that found one shut may be sent again. */
  readonly admit?: () => Promise<boolean>;
}

/** Runs scripts so that no answer is given before what it rests on is durable. */
export class Link {
  readonly isCluster: boolean;
  /** Sets of shards that one script call may span. */
  readonly shardGroups: readonly (readonly number[])[];
  /** Whether a write counts only once replicas have it. It can turn true at any time, and never turns back. */
  isReplicated: boolean;
  /** Without it, gates are ignored. */
  gate: GateAccess | undefined;
  private readonly masters = new WeakMap<Redis, Master>();
  private slotsRefreshedMs = -Infinity;

  constructor(
    /** For reads that need no replica, because they decide nothing and show no chip or card. */
    readonly redis: RedisClient,
    private readonly fixedReplicas: number | undefined,
  ) {
    this.isCluster = redis instanceof Cluster;
    this.shardGroups = this.isCluster ? SHARDS.map((shard) => [shard]) : [SHARDS];
    const hasSentinels = !(redis instanceof Cluster) && Boolean(redis.options.sentinels);
    this.isReplicated = fixedReplicas === undefined ? hasSentinels : fixedReplicas > 0;
  }

  /** A Redis that has had a replica still needs one: the replica may be cut off, and about to be promoted. */
  static async open(redis: RedisClient, fixedReplicas: number | undefined): Promise<Link> {
    const link = new Link(redis, fixedReplicas);
    const barriers = SHARDS.map((shard) => keysOfShard(shard).barrier);
    await link.read(async () => {
      // Otherwise the wrong kind of server would be met with an obscure error.
      if (!(redis instanceof Cluster)) await checkDurability(redis, false);
      if (fixedReplicas === 0) await Promise.all(barriers.map((key) => redis.del(key)));
      if (fixedReplicas !== undefined) return;
      link.isReplicated ||= (await Promise.all(barriers.map((key) => redis.exists(key)))).includes(1);
    });
    return link;
  }

  /** Another link on the same connection. */
  behind(gate: GateAccess | undefined): Link {
    return Object.assign(new Link(this.redis, this.fixedReplicas), { isReplicated: this.isReplicated, gate });
  }

  /**
   * `describe` builds the script's JSON argument, and may be called again. Every key that it names must be in
   * `shard`'s group.
   */
  async run<Result>(script: Script, shard: number, describe: (call: Call) => object): Promise<Result> {
    for (;;) {
      const { isReplicated } = this;
      const call = new Call();
      const expectsNoReplica = !isReplicated && this.fixedReplicas === undefined;
      const gate = this.gate && { key: call.key(keysOfShard(shard).gate), pass: this.gate.pass };
      const argument = JSON.stringify({ ...describe(call), expectsNoReplica, gate });
      const { keys, texts } = call;
      const job = { script, shard, args: [String(keys.length), ...keys, argument, ...texts] };
      const master = this.masterFor(shard);
      try {
        if (!master) throw new Error(`no Redis node serves shard ${shard}`);
        return (await (isReplicated ? master.runReplicated(job) : master.runAlone(job))) as Result;
      } catch (error) {
        // After any of these, the script has done nothing.
        const [code] = (error as Error).message.split(' ');
        if (code === 'NOSCRIPT') master?.forgetScripts();
        else if (code === 'REPLICATED') this.isReplicated = true;
        else if (code !== 'GATED' || !(await this.gate?.admit?.())) throw this.unavailable(error);
      }
    }
  }

  /** Runs plain commands, and reports their failure as the scripts' is reported. */
  async read<Result>(ask: (redis: RedisClient) => Promise<Result>): Promise<Result> {
    try {
      return await ask(this.redis);
    } catch (error) {
      throw this.unavailable(error);
    }
  }

  private masterFor(shard: number): Master | undefined {
    const server = masterOf(this.redis, shard);
    if (server && !this.masters.has(server)) {
      this.masters.set(server, new Master(server, this.isCluster, this.fixedReplicas));
    }
    return server && this.masters.get(server);
  }

  private unavailable(cause: unknown): StoreUnavailableError {
    const { redis } = this;
    const isDue = performance.now() - this.slotsRefreshedMs > SLOTS_REFRESH_MS;
    if (redis instanceof Cluster && redis.status === 'ready' && isDue) {
      this.slotsRefreshedMs = performance.now();
      redis.refreshSlotsCache();
    }
    return new StoreUnavailableError(cause);
  }
}
