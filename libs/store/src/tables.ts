import { EventEmitter } from 'node:events';
import type { BeaconChain } from '#dealer/beacon';
import { RefusalError } from '#protocol/errors';
import type { TableReply } from '#table/decide';
import type { TableContext } from '#table/draft';
import type { TableState } from '#table/state';
import { Commits } from './commits.js';
import type { Entry } from './entry.js';
import type { Keyring } from './keyring.js';
import type { Link } from './link.js';
import { randomHex } from './random.js';
import type { Subscriptions } from './subscriptions.js';
import type { Sweeper } from './sweeper.js';
import { TableCopy, type CopyListener } from './table-copy.js';
import { TableQueue, type QueueHost, type Request } from './table-queue.js';
import type { Ticket } from './transfer.js';

/** A watched table that has been quiet this long is checked, in case its subscription died unnoticed. */
const QUIET_MS = 5_000;
const UNUSED_MS = 30_000;

export interface TableNews {
  /** Any gateway's commit reached this gateway's copy. */
  appended: [copy: TableCopy, entry: Entry];
  replaced: [copy: TableCopy];
  /** This gateway made a commit. */
  committed: [copy: TableCopy, entry: Entry, before: TableState | undefined];
  cashOut: [ticket: Ticket];
  conflict: [];
}

export interface TablesOptions {
  readonly link: Link;
  readonly subscriptions: Subscriptions;
  readonly keyring: Keyring;
  readonly sweeper: Sweeper;
  readonly beaconChains: readonly BeaconChain[];
  readonly report: (error: unknown) => void;
}

/** Every table, as any gateway serves it: from a copy that is loaded on demand and dropped when unused. */
export class Tables extends EventEmitter<TableNews> {
  private readonly queues = new Map<string, TableQueue>();
  private readonly followed = new Set<string>();
  private readonly host: QueueHost;
  private readonly listener: CopyListener = {
    appended: (copy, entry) => this.emit('appended', copy, entry),
    replaced: (copy) => this.emit('replaced', copy),
  };

  constructor(private readonly options: TablesOptions) {
    super();
    const { link, keyring, subscriptions, sweeper, report } = options;
    const commits = link.shardGroups.flatMap((shards) =>
      Array<Commits>(shards.length).fill(new Commits(link)),
    );
    this.host = {
      keyring,
      report,
      contextFor: (copy) => this.contextFor(copy),
      turn: (copy) => commits[copy.keys.shard]?.turn(),
      isSubscribed: (copy) => subscriptions.has(copy.log),
      send: (commit) =>
        commits[commit.keys.shard]?.send(commit) ?? Promise.reject(new RangeError('No such shard')),
      readClock: ({ keys }) => sweeper.sweepGroupOf(keys.shard),
      conflicted: () => this.emit('conflict'),
      cashedOut: (ticket) => this.emit('cashOut', ticket),
      committed: (copy, entry, before, write) => {
        sweeper.noteCommit(copy.keys.shard, write);
        this.emit('committed', copy, entry, before);
      },
    };
  }

  /** Never rejects. The reply comes once the outcome is durable, and after the `appended` news of it. */
  submit(table: string, request: Request): Promise<TableReply> {
    return this.queueOf(table).submit(request);
  }

  /** The table as it is now. Throws `RefusalError`. */
  async read(table: string): Promise<TableCopy & { state: TableState }> {
    const queue = this.queueOf(table);
    const reply = await queue.submit({ type: 'confirm' });
    if (!reply.ok) throw new RefusalError(reply.code, reply.message);
    return queue.copy as TableCopy & { state: TableState };
  }

  /** This gateway's copy, if it has one. It may be behind. */
  peek(table: string): TableCopy | undefined {
    return this.queues.get(table)?.copy;
  }

  /** Keeps the copy fresh with other gateways' commits. Read it afterwards to have missed none. */
  async follow(table: string): Promise<void> {
    const queue = this.queueOf(table);
    this.followed.add(table);
    const { log, keys } = queue.copy;
    await this.options.subscriptions.add(log, keys.shard, (message) => {
      queue.hear(message);
    });
  }

  unfollow(table: string): void {
    const copy = this.peek(table);
    if (copy && this.followed.delete(table)) this.options.subscriptions.remove(copy.log);
  }

  /** To be called about once a second. */
  tidy(): void {
    const nowMs = performance.now();
    this.options.subscriptions.probe();
    for (const [table, queue] of this.queues) {
      const { copy, lastUsedMs } = queue;
      if (!this.followed.has(table)) {
        if (queue.isIdle && (!copy.state || nowMs - lastUsedMs > UNUSED_MS)) this.queues.delete(table);
      } else if (!this.options.subscriptions.has(copy.log)) {
        void this.options.subscriptions.renew(copy.log);
      } else if (queue.isIdle && (copy.isStale || nowMs - lastUsedMs > QUIET_MS)) {
        void this.checkQuiet(queue);
      }
    }
  }

  private async checkQuiet(queue: TableQueue): Promise<void> {
    const { copy } = queue;
    const { version } = copy;
    await queue.submit({ type: 'confirm' });
    if (copy.version !== version) await this.options.subscriptions.renew(copy.log);
  }

  private queueOf(table: string): TableQueue {
    let queue = this.queues.get(table);
    if (!queue) {
      queue = new TableQueue(new TableCopy(table, this.options.link, this.listener), this.host);
      this.queues.set(table, queue);
    }
    return queue;
  }

  private contextFor(copy: TableCopy): TableContext {
    const { sweeper, keyring } = this.options;
    return {
      now: sweeper.now(copy.keys.shard),
      unixMs: Date.now(),
      process: copy.process,
      backlogFull: sweeper.isBacklogFull,
      keys: keyring.keys,
      beaconChain: this.beaconChain,
      randomHex,
    };
  }

  private readonly beaconChain = (hash: string): BeaconChain => {
    const chain = this.options.beaconChains.find((known) => known.hash === hash);
    if (!chain) throw new Error(`This gateway is not set up for the beacon chain ${hash}`);
    return chain;
  };
}
