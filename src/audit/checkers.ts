import { availableParallelism } from 'node:os';
import { Piscina } from 'piscina';
import type { Finding } from '#audit/check-entry';
import type { ReturnToPlayer } from '#audit/table-returns';
import type { BeaconChain } from '#dealer/beacon';
import type { Job } from './worker.js';

/** Left alone, each thread's heap swells with garbage, and a long audit takes more memory than a short one. */
const YOUNG_HEAP_MB = 8;

/** A thread for each core, started as the work calls for it. */
export class Checkers {
  readonly threads = availableParallelism();
  private readonly returns = new Map<string, Promise<number>>();
  private readonly pool = new Piscina<object, unknown>({
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: 1,
    maxThreads: this.threads,
    idleTimeout: Infinity,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_HEAP_MB },
  });

  constructor(private readonly chains: readonly BeaconChain[]) {}

  check(entries: Job['entries']): Promise<Finding[]> {
    const job: Job = { entries, chains: this.chains };
    return this.pool.run(job, { name: 'checkEntries' }) as Promise<Finding[]>;
  }

  readonly returnToPlayer: ReturnToPlayer = (game, rules) => {
    const known = this.returns.get(game + rules);
    const computed = known ?? (this.pool.run({ game, rules }, { name: 'returnToPlayer' }) as Promise<number>);
    this.returns.set(game + rules, computed);
    return computed;
  };

  close(): Promise<void> {
    return this.pool.destroy();
  }
}
