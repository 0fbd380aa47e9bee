/** Longer than Sentinel takes to turn the other replicas to one that it has promoted. */
const MISSING_REPLICA_MS = 5_000;

/** A replica that has loaded its data and has answered in the last three seconds. */
const KEEPING_UP = /state=online,offset=[1-9]\d*,lag=[0-2]\b/g;

/**
 * How many of a master's replicas must have a write: all that keep up, since any of them may be promoted,
 * and never none. One that has just gone is still counted for a while, because it may be the new master.
 */
export class ReplicaCount {
  needed = 1;
  private history = '';
  private shortSinceMs: number | undefined;

  /** Takes the master's `INFO replication`. */
  update(info: string, nowMs: number): number {
    const present = Math.max(1, info.match(KEEPING_UP)?.length ?? 0);
    const history = /^master_replid:(\w+)/m.exec(info)?.[1] ?? '';
    if (history === this.history && present < this.needed) {
      this.shortSinceMs ??= nowMs;
      if (nowMs - this.shortSinceMs < MISSING_REPLICA_MS) return this.needed;
    }
    this.history = history;
    this.shortSinceMs = undefined;
    return (this.needed = present);
  }
}
