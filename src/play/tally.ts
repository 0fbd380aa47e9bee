import type { Verdict } from '#client/evidence';

const SEVERITY: readonly Verdict['status'][] = ['verified', 'degraded', 'failed'];
const MAX_PROBLEMS = 50;
/** The verdicts on one round come within seconds of each other. */
const REMEMBERED_ROUNDS = 100_000;

export type Counts = Record<Verdict['status'] | 'rounds', number>;

/** Counts each round once, under the worst verdict that any client gave it. */
export class Tally {
  readonly counts: Counts = { rounds: 0, verified: 0, degraded: 0, failed: 0 };
  readonly problems = new Set<string>();
  private readonly worst = new Map<string, Verdict['status']>();
  private readonly oldest = this.worst.keys();

  /** Returns whether this is the first verdict on its round. A cancelled round counts only if it failed. */
  add({ table, round, status, reasons, cancelled }: Verdict): boolean {
    if (cancelled && status !== 'failed') return false;
    const name = `${table} round ${round}`;
    for (const reason of reasons)
      if (this.problems.size < MAX_PROBLEMS) this.problems.add(`${name} ${status}: ${reason}`);
    const before = this.worst.get(name);
    if (before && SEVERITY.indexOf(before) >= SEVERITY.indexOf(status)) return false;
    this.worst.set(name, status);
    if (this.worst.size > REMEMBERED_ROUNDS) this.worst.delete(this.oldest.next().value ?? '');
    this.counts[status]++;
    if (before) this.counts[before]--;
    else this.counts.rounds++;
    return !before;
  }
}
