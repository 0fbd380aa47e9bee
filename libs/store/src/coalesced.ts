/** Runs a job one at a time. Callers share a run, but only one that starts after they asked. */
export class Coalesced<Result = void> {
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<Result> | undefined;

  constructor(private readonly job: () => Promise<Result>) {}

  run(): Promise<Result> {
    if (this.next) return this.next;
    const next = this.running.then(() => {
      this.next = undefined;
      return this.job();
    });
    this.running = next.catch(() => undefined);
    return (this.next = next);
  }
}
