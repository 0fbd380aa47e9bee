import { Cluster } from 'ioredis';
import { RefusalError } from '#protocol/errors';
import { SHARDS, keysOfShard } from './layout.js';
import type { RedisClient } from './redis-client.js';
import { Call, type Script } from './script.js';

const REPLICA_TIMEOUT_MS = 1_000;

/** Redis did not answer, or no replica did. Whatever was asked may or may not have happened. */
export class StoreUnavailableError extends RefusalError {
  constructor(override readonly cause: unknown) {
    super('service.unavailable');
  }
}

type ScriptMethods<Result> = Record<string, (keyCount: number, ...args: string[][]) => Result>;

/** Runs scripts so that no answer is given before what it rests on is durable. */
export class Link {
  readonly isCluster: boolean;
  /** Sets of shards that one script call may span. */
  readonly shardGroups: readonly (readonly number[])[];
  private readonly defined = new Set<Script>();

  constructor(
    /** For reads that need no replica, because they decide nothing and show no chip or card. */
    readonly redis: RedisClient,
    /** How many replicas must have a write before it counts. */
    readonly replicas: number,
  ) {
    this.isCluster = redis instanceof Cluster;
    this.shardGroups = this.isCluster ? SHARDS.map((shard) => [shard]) : [SHARDS];
  }

  /** `describe` builds the script's JSON argument. Every key that it names must be in `shard`'s group. */
  async run<Result>(script: Script, shard: number, describe: (call: Call) => object): Promise<Result> {
    if (!this.defined.has(script)) {
      this.redis.defineCommand(script.name, { lua: script.lua });
      this.defined.add(script);
    }
    const call = new Call();
    const argument = JSON.stringify(describe(call));
    const { keys, texts } = call;
    const send = <Sent>(target: unknown): Sent | undefined =>
      (target as ScriptMethods<Sent>)[script.name]?.(keys.length, keys, [argument], texts);
    try {
      const result = this.replicas === 0 ? send<Promise<unknown>>(this.redis) : this.replicated(shard, send);
      return (await result) as Result;
    } catch (error) {
      if (this.redis instanceof Cluster) this.redis.refreshSlotsCache();
      throw new StoreUnavailableError(error);
    }
  }

  /** Runs plain commands, and reports their failure as the scripts' is reported. */
  async read<Result>(ask: (redis: RedisClient) => Promise<Result>): Promise<Result> {
    try {
      return await ask(this.redis);
    } catch (error) {
      throw new StoreUnavailableError(error);
    }
  }

  /**
   * WAIT covers only this connection's writes, but a script may have read another's. The write in between
   * comes after all of those.
   */
  private async replicated(shard: number, send: (target: unknown) => unknown): Promise<unknown> {
    const pipeline = this.redis.pipeline();
    send(pipeline);
    pipeline.hincrby(keysOfShard(shard).meta, 'barrier', 1).wait(this.replicas, REPLICA_TIMEOUT_MS);
    const [result, , reached] = ((await pipeline.exec()) ?? []).map(([error, value]) => {
      if (error) throw error;
      return value;
    });
    if (!(Number(reached) >= this.replicas)) {
      throw new Error(`only ${String(reached)} of ${this.replicas} replicas answered`);
    }
    return result;
  }
}
