import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Version } from '#protocol/events';
import type { RoundRecord } from '#protocol/statements';
import type { TableTime } from '#protocol/table-view';
import type { TableReply } from '#table/decide';
import type { ShardKeys } from './layout.js';
import type { Link } from './link.js';
import { loadScript, type Call } from './script.js';
import type { TableSummary } from './summaries.js';
import { MAX_GAP_MS } from './sweeper.js';
import { describeDestination, describeSource, type CashOutTransfer, type Ticket } from './transfer.js';

const commitScript = loadScript('commit');

/** How many entries stay in a table's log when a snapshot is taken, for copies that are a little behind. */
export const KEPT_ENTRIES = 16;

const MAX_BATCH = 200;

/** A decision that was held up for longer would set deadlines that are already partly spent. */
const MAX_LAG_MS = 1_000;

/** A call costs far more than a commit inside it, so the more tables one held, the longer the next gathers. */
const GATHER_MS_PER_TABLE = 2;
const MAX_GATHER_MS = 15;

export interface Commit {
  readonly table: string;
  readonly keys: ShardKeys;
  /** The key of the table's log. */
  readonly log: string;
  /** The version decided on. Empty for a table that does not exist. */
  readonly version: Version;
  readonly keyVersion: number;
  /** Set if the decision depends on which Redis process this is. */
  readonly process?: string;
  readonly isSubscribed: boolean;
  readonly buyIn?: { readonly ticket: Ticket; readonly outcome: TableReply };
  /** Absent when only the version is to be confirmed. */
  readonly write?: CommitWrite;
}

export interface CommitWrite {
  readonly now: TableTime;
  readonly entry: string;
  readonly snapshot?: string;
  /** Undefined if it has not changed. */
  readonly deadline?: TableTime | null;
  readonly summary?: TableSummary;
  readonly records: readonly RoundRecord[];
  readonly cashOuts: readonly CashOutTransfer[];
}

/** See commit.lua. */
export type CommitResult =
  'ok' | 'stale' | 'keys' | 'late' | ['ok', number, ...number[]] | ['decided', string];

interface Waiting {
  readonly commit: Commit;
  readonly resolve: (result: CommitResult) => void;
  readonly reject: (error: unknown) => void;
}

/** Sends the commits of many tables to Redis in one call, and so in one sync of its disk. */
export class Commits {
  private readonly waiting: Waiting[] = [];
  private readonly turns: (() => void)[] = [];
  private isRunning = false;
  private nextCallMs = 0;

  /** Every commit given to one instance must be in the same group of shards. */
  constructor(private readonly link: Link) {}

  /**
   * Resolves just before a call that has room for one more commit. A table that decides only then puts all that
   * has come meanwhile into that commit, and however long the queue is, its decision is fresh when Redis gets it.
   */
  turn(): Promise<void> {
    return new Promise((resolve) => {
      this.turns.push(resolve);
      if (!this.isRunning) void this.run();
    });
  }

  send(commit: Commit): Promise<CommitResult> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ commit, resolve, reject });
      if (!this.isRunning) void this.run();
    });
  }

  private async run(): Promise<void> {
    const { waiting, turns } = this;
    this.isRunning = true;
    while (waiting.length + turns.length > 0) {
      const pauseMs = waiting.length + turns.length < MAX_BATCH ? this.nextCallMs - performance.now() : 0;
      await (pauseMs >= 1 ? sleep(pauseMs) : nextTurn());
      for (const begin of turns.splice(0, Math.max(0, MAX_BATCH - waiting.length))) begin();
      await nextTurn();
      if (waiting.length > 0) await this.call(waiting.splice(0, MAX_BATCH));
    }
    this.isRunning = false;
  }

  private async call(batch: readonly Waiting[]): Promise<void> {
    const { link } = this;
    this.nextCallMs = performance.now() + Math.min(GATHER_MS_PER_TABLE * (batch.length - 1), MAX_GATHER_MS);
    try {
      const results = await link.run<CommitResult[]>(
        commitScript,
        batch[0]?.commit.keys.shard ?? 0,
        (call) => ({
          publish: link.isCluster ? 'SPUBLISH' : 'PUBLISH',
          count: link.isCluster ? 'SHARDNUMSUB' : 'NUMSUB',
          // A message could outrun the replicas, so with any it only names the version to read.
          doorbell: link.isReplicated,
          keep: KEPT_ENTRIES,
          maxLagMs: MAX_LAG_MS,
          maxGapMs: MAX_GAP_MS,
          commits: batch.map(({ commit }) => describe(call, commit)),
        }),
      );
      for (const [index, result] of results.entries()) batch[index]?.resolve(result);
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}

function describe(call: Call, commit: Commit): object {
  const { table, keys, write, buyIn } = commit;
  return {
    table,
    log: call.key(commit.log),
    meta: call.key(keys.meta),
    version: commit.version,
    keys: commit.keyVersion,
    process: commit.process,
    listeners: Number(commit.isSubscribed),
    buyIn: buyIn && describeDestination(call, buyIn.ticket, buyIn.outcome),
    now: write?.now,
    entry: write && call.text(write.entry),
    snapshot: write?.snapshot && { key: call.key(keys.snapshot(table)), text: call.text(write.snapshot) },
    deadline:
      write?.deadline === undefined
        ? undefined
        : { key: call.key(keys.deadlines), at: write.deadline ?? false },
    summary: write?.summary && {
      key: call.key(keys.summaries),
      changes: call.key(keys.summaryChanges),
      text: call.text(JSON.stringify(write.summary)),
    },
    records: write?.records.length
      ? {
          outbox: call.key(keys.outbox),
          texts: write.records.map((record) => call.text(JSON.stringify(record))),
        }
      : undefined,
    cashOuts: write?.cashOuts.length
      ? write.cashOuts.map((cashOut) => describeSource(call, cashOut))
      : undefined,
  };
}
