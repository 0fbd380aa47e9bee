import type { Redis } from 'ioredis';
import { checkDurability } from './durability.js';
import { keysOfShard } from './layout.js';
import { ReplicaCount } from './replica-count.js';
import type { Script } from './script.js';

const REPLICA_TIMEOUT_MS = 1_000;
const RECHECK_MS = 1_000;

/** A plain INCR would be refused by a full Redis, and with it the move to SQL that makes room. */
const RAISE_BARRIER = "#!lua flags=allow-oom\nreturn redis.call('INCR', KEYS[1])";

export interface Job {
  readonly script: Script;
  readonly shard: number;
  /** The number of keys, the keys, and the arguments. */
  readonly args: readonly string[];
}

interface Waiting {
  readonly job: Job;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** Runs scripts on one Redis master, and only while its settings are safe. */
export class Master {
  private readonly loaded = new Set<Script>();
  private readonly replicaCount = new ReplicaCount();
  private readonly waiting: Waiting[] = [];
  private isSending = false;
  private checkedStream: unknown;
  private checkedMs = -Infinity;
  private checking: Promise<void> | undefined;

  constructor(
    private readonly redis: Redis,
    private readonly isCluster: boolean,
    /** Set if the operator chose how many replicas to wait for. */
    private readonly fixedReplicas: number | undefined,
  ) {}

  async runAlone(job: Job): Promise<unknown> {
    if (!this.isChecked) await this.check();
    return this.redis.call(...this.commandFor(job));
  }

  /** `WAIT` blocks the connection, so the scripts that come in meanwhile share the next one. */
  runReplicated(job: Job): Promise<unknown> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ job, resolve, reject });
      if (this.isSending) return;
      this.isSending = true;
      setImmediate(() => void this.sendWaiting());
    });
  }

  forgetScripts(): void {
    this.loaded.clear();
  }

  /** A new connection may lead to another server, and a running one can be set up anew. */
  private get isChecked(): boolean {
    return this.redis.stream === this.checkedStream && performance.now() - this.checkedMs < RECHECK_MS;
  }

  private check(): Promise<void> {
    return (this.checking ??= checkDurability(this.redis, this.isCluster)
      .then(() => {
        if (this.redis.stream !== this.checkedStream) this.forgetScripts();
        this.checkedStream = this.redis.stream;
        this.checkedMs = performance.now();
      })
      .finally(() => (this.checking = undefined)));
  }

  /** ioredis's own script commands would resend a forgotten script after the `WAIT` that should cover it. */
  private commandFor({ script, args }: Job): [string, string[]] {
    if (this.loaded.has(script)) return ['evalsha', [script.sha, ...args]];
    this.loaded.add(script);
    return ['eval', [script.lua, ...args]];
  }

  private async sendWaiting(): Promise<void> {
    while (this.waiting.length > 0) {
      const batch = this.waiting.splice(0);
      try {
        const results = await this.replicate(batch.map(({ job }) => job));
        for (const [index, { resolve, reject }] of batch.entries()) {
          const [error, result] = results[index] ?? [];
          if (error) reject(error);
          else resolve(result);
        }
      } catch (error) {
        for (const { reject } of batch) reject(error);
      }
    }
    this.isSending = false;
  }

  private async replicate(jobs: readonly Job[]): Promise<[Error | null, unknown][]> {
    if (!this.isChecked) await this.check();
    const asked = this.fixedReplicas ?? this.replicaCount.needed;
    const pipeline = this.redis.pipeline();
    for (const job of jobs) pipeline.call(...this.commandFor(job));
    // WAIT covers only this connection's writes, but a script may have read another's. This write follows both.
    // One is enough. The second is for a cluster that is moving the first one's slot.
    const shards = [...new Set(jobs.map(({ shard }) => shard))].slice(0, this.isCluster ? 2 : 1);
    for (const shard of shards) pipeline.eval(RAISE_BARRIER, 1, keysOfShard(shard).barrier);
    const results = (await pipeline.info('replication').wait(asked, REPLICA_TIMEOUT_MS).exec()) ?? [];
    const barriers = results.splice(jobs.length, shards.length);
    const barrier = barriers.find(([error]) => !error) ?? barriers[0] ?? [];
    const [, info, answered] = [barrier, ...results.splice(jobs.length)].map(([error, value]) => {
      if (error) throw error;
      return value;
    });
    const needed = this.fixedReplicas ?? this.replicaCount.update(String(info), performance.now());
    let reached = Number(answered);
    if (reached < needed && asked < needed) reached = await this.redis.wait(needed, REPLICA_TIMEOUT_MS);
    if (reached >= needed) return results;
    throw new Error(
      `${reached} of ${needed} Redis replicas answered; if one is gone for good, set CUTCARD_REDIS_REPLICAS`,
    );
  }
}
