export interface Rate {
  readonly perSecond: number;
  readonly burst: number;
}

/** A token bucket. It has no timer, so that thousands of idle ones cost nothing. */
export class Bucket {
  private tokens: number;
  private atMs = 0;

  constructor(private readonly rate: Rate) {
    this.tokens = rate.burst;
  }

  take(nowMs: number): boolean {
    if (this.refill(nowMs) < 1) return false;
    this.tokens--;
    return true;
  }

  isFull(nowMs: number): boolean {
    return this.refill(nowMs) === this.rate.burst;
  }

  get secondsToNext(): number {
    return Math.max(1, Math.ceil((1 - this.tokens) / this.rate.perSecond));
  }

  private refill(nowMs: number): number {
    this.tokens = Math.min(this.rate.burst, this.tokens + ((nowMs - this.atMs) * this.rate.perSecond) / 1000);
    this.atMs = nowMs;
    return this.tokens;
  }
}
