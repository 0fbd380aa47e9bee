import { HOUSE, keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';

const readOutbox = loadScript('read-outbox');
const clearOutbox = loadScript('clear-outbox');
const markLog = loadScript('mark-log');

/** Small enough that neither Redis nor a gateway pauses noticeably over one batch. */
const BATCH_ENTRIES = 256;

export interface OutboxEntry {
  readonly shard: number;
  /** The stream id, which starts with Redis's time in milliseconds. */
  readonly id: string;
  /** `record`, `transfer`, `key`, `restore` or `admin`. */
  readonly kind: string;
  readonly text: string;
}

export interface OutboxBatch {
  /** Each shard's oldest entries, in order. */
  readonly entries: readonly OutboxEntry[];
  readonly hasMore: boolean;
  /** Why some shards could not be read, if so. */
  readonly failure?: Error;
}

/** What Redis knows of the log in SQL. */
export interface LogMark {
  readonly origin: string;
  /** How many the public log and the journal hold together. */
  readonly entries: number;
}

type ShardResult = [length: number, entries: [id: string, fields: [kind: string, text: string]][]];

/** What is waiting to move to SQL. Reading claims nothing, so any number of gateways may read at once. */
export class Outbox {
  constructor(private readonly link: Link) {}

  /** A cluster node that is down holds back only its own shards. */
  async read(): Promise<OutboxBatch> {
    const groups = await Promise.allSettled(this.link.shardGroups.map((shards) => this.readGroup(shards)));
    const batches = groups.flatMap((group) => (group.status === 'fulfilled' ? [group.value] : []));
    return {
      entries: batches.flatMap(({ entries }) => entries),
      hasMore: batches.some(({ hasMore }) => hasMore),
      failure: groups.find((group) => group.status === 'rejected')?.reason as Error | undefined,
    };
  }

  /** Only for entries that SQL has durably. */
  async clear(entries: readonly OutboxEntry[]): Promise<void> {
    await Promise.all(
      this.link.shardGroups.map(async (shards) => {
        const outboxes = shards
          .map((shard) => ({ shard, ids: entries.filter((it) => it.shard === shard).map(({ id }) => id) }))
          .filter(({ ids }) => ids.length > 0);
        if (outboxes.length === 0) return;
        await this.link.run(clearOutbox, shards[0] ?? 0, (call) => ({
          outboxes: outboxes.map(({ shard, ids }) => ({ key: call.key(keysOfShard(shard).outbox), ids })),
        }));
      }),
    );
  }

  /** Returns the mark as it then stands, which names another log if that one came first. */
  async mark({ origin, entries }: LogMark): Promise<LogMark> {
    const stored = await this.link.run<[string, string]>(markLog, 0, (call) => ({
      mark: call.key(HOUSE.logMark),
      origin,
      entries: String(entries),
    }));
    return { origin: stored[0], entries: Number(stored[1]) };
  }

  async readMark(): Promise<LogMark | undefined> {
    const [origin, entries] = await this.link.read((redis) =>
      redis.hmget(HOUSE.logMark, 'origin', 'entries'),
    );
    return origin ? { origin, entries: Number(entries) } : undefined;
  }

  private async readGroup(shards: readonly number[]): Promise<OutboxBatch> {
    const results = await this.link.run<ShardResult[]>(readOutbox, shards[0] ?? 0, (call) => ({
      outboxes: shards.map((shard) => call.key(keysOfShard(shard).outbox)),
      limit: this.link.isCluster ? BATCH_ENTRIES / 4 : BATCH_ENTRIES,
    }));
    return {
      entries: results.flatMap(([, entries], index) =>
        entries.map(([id, [kind, text]]) => ({ shard: shards[index] ?? 0, id, kind, text })),
      ),
      hasMore: results.some(([length, entries]) => length > entries.length),
    };
  }
}
