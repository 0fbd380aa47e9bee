/** Runs a job again and again, with a pause after each run, until it is stopped. A failed run is reported. */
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
    this.timer = setTimeout(() => {
      this.running = this.runOnce();
    }, this.pauseMs);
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
