/**
 * Runs a job again and again, one run at a time, until it is stopped. A failed run is reported. Runs start at
 * multiples of the pause, so that jobs share their wake-ups: those are most of what an idle gateway costs.
 */
export class Repeating {
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<void> | undefined;
  private isStopped = false;

  constructor(
    private readonly pauseMs: number,
    private readonly job: () => Promise<unknown> | undefined,
    private readonly report: (error: unknown) => void,
  ) {
    this.plan();
  }

  /** Waits for a run that is under way. */
  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private plan(): void {
    if (this.isStopped) return;
    const leastMs = this.pauseMs / 10;
    const waitMs = leastMs + this.pauseMs - ((performance.now() + leastMs) % this.pauseMs);
    this.timer = setTimeout(() => {
      this.running = this.runOnce();
    }, Math.ceil(waitMs));
  }

  private async runOnce(): Promise<void> {
    try {
      await this.job();
    } catch (error) {
      this.report(error);
    }
    this.plan();
  }
}
