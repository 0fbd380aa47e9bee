import { EventEmitter } from 'node:events';
import type { TableTime } from '#protocol/table-view';
import type { CommitWrite } from './commits.js';
import type { Keyring } from './keyring.js';
import { SHARDS, keysOfShard } from './layout.js';
import type { Link } from './link.js';
import { loadScript } from './script.js';
import type { Ticket, Transfer } from './transfer.js';

const sweepScript = loadScript('sweep');

export const SWEEP_PAUSE_MS = 200;
/** A shard rests while it has no work waiting, and no deadline within `NEAR_MS`. */
const RESTING_PAUSE_MS = 1_000;
const NEAR_MS = 2_000;

/** A longer gap between sweeps is downtime, and the table clock skips it. */
export const MAX_GAP_MS = 1_500;
const SAVE_CLOCK_MS = 300;
/** After a failure even a short gap is downtime, unless another gateway has just been sweeping. */
const MAX_GAP_AFTER_FAILURE_MS = SAVE_CLOCK_MS + 2 * SWEEP_PAUSE_MS;
const CLAIM_MS = 1_000;
const WORK_PER_SHARD = 100;

/** A transfer this old has probably lost the gateway that began it. */
const ABANDONED_MS = 1_000;

type ShardResult = [
  now: number,
  fence: number,
  backlog: number,
  earliest: TableTime | null,
  due: string[],
  pending: string[],
];

interface Reading {
  readonly now: TableTime;
  readonly atMs: number;
  readonly backlog: number;
  hasWork: boolean;
}

/** Keeps the table clocks, and finds the deadlines and transfers that any gateway may have to see to. */
export class Sweeper extends EventEmitter<{ due: [table: string]; abandoned: [ticket: Ticket] }> {
  private readonly readings: Reading[] = SHARDS.map(() => ({
    now: 0,
    atMs: -Infinity,
    backlog: 0,
    hasWork: true,
  }));
  /** By the first shard of a group. */
  private readonly troubles = new Map<number | undefined, 'failed' | 'probed'>();
  isBacklogFull = false;
  /** Buy-ins and new guests add to the backlog with no round played, so at twice its limit they wait too. */
  isBacklogOverflowing = false;

  constructor(
    private readonly link: Link,
    private readonly keyring: Keyring,
    private readonly maxBacklog: number,
  ) {
    super();
  }

  /** How many records, transfers and admin actions are waiting to move to SQL. */
  get backlog(): number {
    return this.readings.reduce((sum, { backlog }) => sum + backlog, 0);
  }

  /** One node of a cluster being down must not take every gateway out of service. */
  get isReachable(): boolean {
    return SHARDS.some((shard) => this.reaches(shard));
  }

  /** Whether the shard has answered lately. */
  reaches(shard: number): boolean {
    return performance.now() - (this.readings[shard]?.atMs ?? -Infinity) < 2 * MAX_GAP_MS;
  }

  now(shard: number): TableTime {
    const { now, atMs } = this.readings[shard] ?? { now: 0, atMs: 0 };
    const elapsedMs = performance.now() - atMs;
    return elapsedMs > MAX_GAP_MS ? now : now + Math.floor(elapsedMs);
  }

  /** Also fences every shard against keyrings older than this gateway's. */
  async sweepAll(): Promise<void> {
    await Promise.all(this.link.shardGroups.map((shards) => this.sweep(shards)));
  }

  sweepGroupOf(shard: number): Promise<void> {
    return this.sweep(this.link.shardGroups.find((shards) => shards.includes(shard)) ?? []);
  }

  /** Ends a shard's rest if this gateway's commit has given it work. */
  noteCommit(shard: number, { now, deadline, records, cashOuts }: CommitWrite): void {
    const reading = this.readings[shard];
    if (reading && (records.length + cashOuts.length > 0 || isNear(deadline, now))) reading.hasWork = true;
  }

  /** To be called every `SWEEP_PAUSE_MS`. It leaves out the shards that are resting. */
  sweepDue(group: readonly number[]): Promise<void> | undefined {
    // From a multiple of the pause, so that a resting shard shares its wake-up with other jobs.
    const nowMs = performance.now();
    const sinceMs = nowMs - (nowMs % RESTING_PAUSE_MS);
    const due = group.filter((shard) => {
      const reading = this.readings[shard];
      return !reading || reading.hasWork || reading.atMs < sinceMs || this.troubles.has(group[0]);
    });
    return due.length > 0 ? this.sweep(group, due) : undefined;
  }

  private async sweep(group: readonly number[], shards = group): Promise<void> {
    const trouble = this.troubles.get(group[0]);
    try {
      await this.read(shards, trouble);
    } catch (error) {
      this.troubles.set(group[0], 'failed');
      throw error;
    }
    if (trouble === 'failed') this.troubles.set(group[0], 'probed');
    else this.troubles.delete(group[0]);
  }

  private async read(shards: readonly number[], trouble: 'failed' | 'probed' | undefined): Promise<void> {
    const results = await this.link.run<ShardResult[]>(sweepScript, shards[0] ?? 0, (call) => ({
      keys: this.keyring.version,
      isProbe: trouble === 'failed',
      maxGapMs: trouble ? MAX_GAP_AFTER_FAILURE_MS : MAX_GAP_MS,
      saveEveryMs: SAVE_CLOCK_MS,
      claimMs: CLAIM_MS,
      limit: WORK_PER_SHARD,
      shards: shards.map(keysOfShard).map((keys) => ({
        meta: call.key(keys.meta),
        // While Cluster moves a slot it refuses calls that name a missing key. So the clock stops when moves do.
        absent: this.link.isCluster ? call.key(`${keys.prefix}absent`) : undefined,
        deadlines: call.key(keys.deadlines),
        pending: call.key(keys.pending),
        outbox: call.key(keys.outbox),
      })),
    }));
    // First, so that a gateway which cannot read the new keyring counts as cut off.
    if (results.some(([, fence]) => fence > this.keyring.version)) await this.keyring.refresh();
    for (const [index, [now, , backlog, earliest, due, pending]] of results.entries()) {
      const hasWork = backlog + pending.length > 0 || isNear(earliest, now);
      this.readings[shards[index] ?? 0] = { now, atMs: performance.now(), backlog, hasWork };
      for (const table of due) this.emit('due', table);
      for (const ticket of ticketsOf(pending)) {
        if (Math.abs(now - ticket.transfer.startedAt) > ABANDONED_MS) this.emit('abandoned', ticket);
      }
    }
    this.isBacklogFull = this.backlog >= this.maxBacklog;
    this.isBacklogOverflowing = this.backlog >= 2 * this.maxBacklog;
  }
}

function isNear(deadline: TableTime | null | undefined, now: TableTime): boolean {
  return (deadline ?? Infinity) - now < NEAR_MS;
}

/** `pending` alternates transfers and their numbers, from the lowest. */
export function ticketsOf(pending: readonly string[]): Ticket[] {
  const floor = Number(pending[1]) - 1;
  return pending.flatMap((text, index) =>
    index % 2 === 0
      ? [{ transfer: JSON.parse(text) as Transfer, text, number: Number(pending[index + 1]), floor }]
      : [],
  );
}
