import { Piscina } from 'piscina';
import { RefusalError } from '#protocol/errors';
import { SetupError } from '#store/setup-error';
import { within } from './deadline.js';
import type { Ask, Operation } from './operations.js';
import type { DatabasePlace } from './schema.js';
import type { Answer, Task } from './worker.js';

const TASKS_AT_ONCE = 8;
const MAX_WAITING_TASKS = 1_000;
const CLOSE_WAIT_MS = 1_000;

/** The cause may name a host or a file, so it is for the operator's log and not for the public. */
export class HistoryUnavailableError extends RefusalError {
  constructor(override readonly cause: unknown) {
    super('service.no-history');
  }
}

/** A connection to the database in a thread of its own, which starts at the first question. */
export class SqlThread {
  private pool: Piscina<Task, Answer> | undefined;
  private isClosed = false;

  constructor(
    private readonly place: DatabasePlace,
    private readonly report: (error: unknown) => void,
  ) {}

  /** Throws `SetupError` for what the operator must put right, and a plain error if SQL is down. */
  readonly ask = (async (name: Operation, ...args: unknown[]) => {
    if (this.isClosed) throw new Error('the history database is closed');
    this.pool ??= new Piscina<Task, Answer>({
      filename: new URL('./worker.js', import.meta.url).href,
      minThreads: 1,
      maxThreads: 1,
      concurrentTasksPerWorker: TASKS_AT_ONCE,
      maxQueue: MAX_WAITING_TASKS,
      // The thread's own sockets and timers must keep running between tasks.
      atomics: 'disabled',
      recordTiming: false,
      // Nothing here lives long, and the default would cost 45 MB for each thread.
      resourceLimits: { maxYoungGenerationSizeMb: 6 },
      // A thread that dies between tasks is replaced. Unheard, its error would end the process.
    }).on('error', this.report);
    const answer = await this.pool.run({ place: this.place, name, args });
    if ('result' in answer) return answer.result;
    throw answer.isSetup ? new SetupError(answer.failure) : new Error(answer.failure);
  }) as Ask;

  async close(): Promise<void> {
    this.isClosed = true;
    if (!this.pool) return;
    await within(CLOSE_WAIT_MS, this.pool.run({ name: 'close' })).catch(() => undefined);
    await this.pool.destroy();
  }
}
