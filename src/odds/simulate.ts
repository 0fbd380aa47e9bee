import { availableParallelism } from 'node:os';
import { Presets, SingleBar } from 'cli-progress';
import { Piscina } from 'piscina';
import { addTallies, type Batch, type Tally } from '#games/blackjack/odds/simulation';

/** Small enough to keep the progress bar moving, large enough that passing batches costs nothing. */
const HANDS_PER_BATCH = 100_000;

/** Plays rounds 0 to `rounds − 1` on every core. The tally does not depend on how many cores there are. */
export async function simulate(plan: Omit<Batch, 'firstRound'>): Promise<Tally> {
  const batchRounds = Math.ceil(HANDS_PER_BATCH / plan.seats);
  const threads = Math.min(availableParallelism(), Math.ceil(plan.rounds / batchRounds));
  const pool = new Piscina<Batch, Tally>({
    filename: new URL('./worker.js', import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
  });
  const bar = new SingleBar(
    { format: '{bar} {percentage}% of {total} rounds, {eta_formatted} left', clearOnComplete: true },
    Presets.shades_classic,
  );
  let total: Tally = { rounds: 0, won: 0, wonSquared: 0 };
  let nextRound = 0;

  async function feedThread(): Promise<void> {
    while (nextRound < plan.rounds) {
      const batch = {
        ...plan,
        firstRound: nextRound,
        rounds: Math.min(batchRounds, plan.rounds - nextRound),
      };
      nextRound += batch.rounds;
      const tally = await pool.run(batch);
      total = addTallies(total, tally);
      bar.update(total.rounds);
    }
  }

  bar.start(plan.rounds, 0);
  try {
    await Promise.all(Array.from({ length: threads }, feedThread));
    return total;
  } finally {
    bar.stop();
    await pool.destroy();
  }
}
