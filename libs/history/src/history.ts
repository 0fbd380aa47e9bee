import { setTimeout as sleep } from 'node:timers/promises';
import { signCheckpoint } from '#audit/checkpoint';
import { RefusalError } from '#protocol/errors';
import type { Note } from '#protocol/statements';
import { Coalesced } from '#store/coalesced';
import { readGates } from '#store/gates';
import { Outbox } from '#store/outbox';
import { Repeating } from '#store/repeating';
import { SetupError } from '#store/setup-error';
import type { Store } from '#store/store';
import { within } from './deadline.js';
import { assertSameLog } from './log-identity.js';
import { Mover } from './mover.js';
import type { ArgumentsOf, Operation, ResultOf } from './operations.js';
import type { Page, PageQuery } from './page.js';
import { NO_REDIS, PULSE_PAUSE_MS, STOPPED } from './pulse.js';
import type { DailyTotal, StoredConflict, StoredTransfer, TotalsQuery, TrailEntry } from './read-books.js';
import type { PlayerRound, StoredRound } from './read-rounds.js';
import type { DatabasePlace } from './schema.js';
import { HistoryUnavailableError, SqlThread } from './sql-thread.js';

const MOVE_PAUSE_MS = 250;
/** Readers ask for moves too. This keeps them from making a transaction of every round. */
const MIN_MOVE_GAP_MS = 50;
const MAX_REST_MS = 2_000;
const CATCH_UP_WAIT_MS = 1_000;
const GATE_WAIT_MS = 500;
const START_WAIT_MS = 5_000;
const READ_WAIT_MS = 10_000;
const REPEAT_REPORT_MS = 30_000;

export interface HistoryOptions {
  readonly place: DatabasePlace;
  /** Whether the outboxes were empty a moment ago, if the caller knows that anyway. */
  readonly seemsEmpty?: () => boolean;
  /** Told of conflicts, and of failures that have no caller to tell. */
  readonly report: (error: unknown) => void;
}

type Read = Exclude<Operation, 'storeDelivery' | 'pulse'>;

export interface SignedHead {
  readonly checkpoint: Note;
  readonly size: number;
}

/** One gateway's access to everything that is finished. Reads throw `HistoryUnavailableError` while SQL is down. */
export class History {
  /** Why the last move failed. Undefined while moving works. */
  failure: Error | undefined;
  // Two threads, so that no crowd of readers can hold up the move.
  private readonly writer: SqlThread;
  private readonly reader: SqlThread;
  private readonly mover: Mover;
  private readonly moving = new Coalesced(() => this.moveBatch());
  private job: Repeating | undefined;
  private pulsing: Repeating | undefined;
  private hasMore = false;
  private isClosed = false;
  private movedAtMs = -Infinity;
  private readonly reportedAtMs = { move: -Infinity, read: -Infinity };

  private constructor(
    private readonly store: Pick<Store, 'link' | 'keyring'>,
    private readonly options: HistoryOptions,
  ) {
    this.writer = new SqlThread(options.place, options.report);
    this.reader = new SqlThread(options.place, options.report);
    this.mover = new Mover(new Outbox(store.link), store.keyring, this.writer.ask, (message) =>
      options.report(new Error(message)),
    );
  }

  /** Starts moving, also if SQL is down. Throws `SetupError` if it is up, and is the wrong database or too new. */
  static async open(store: Pick<Store, 'link' | 'keyring'>, options: HistoryOptions): Promise<History> {
    const history = new History(store, options);
    try {
      await within(START_WAIT_MS, history.mover.pair());
    } catch (error) {
      if (error instanceof SetupError) {
        await history.close();
        throw error;
      }
    }
    const report = (error: unknown): void => history.reportSparingly('move', error);
    history.job = new Repeating(
      MOVE_PAUSE_MS,
      () => (history.isResting ? undefined : history.drain()),
      report,
    );
    // A SQLite file is guarded by the lock on its directory.
    if ('url' in options.place) {
      history.pulsing = new Repeating(PULSE_PAUSE_MS, () => history.pulse(), report);
      history.pulse().catch(report);
    }
    return history;
  }

  /** Moves until the outboxes are found empty, and says whether they were in time. Rejects if a move fails. */
  async drain(limitMs = Infinity): Promise<boolean> {
    const untilMs = performance.now() + limitMs;
    while (await this.moving.run()) if (this.isClosed || performance.now() > untilMs) return false;
    return true;
  }

  /** What has not moved stays in Redis. */
  async close(): Promise<void> {
    this.isClosed = true;
    const stopping = Promise.all([
      this.job?.stop(),
      this.pulsing?.stop().then(() => this.writer.ask('pulse', STOPPED)),
    ]);
    await within(CATCH_UP_WAIT_MS, stopping).catch(() => undefined);
    await Promise.all([this.reader.close(), this.writer.close()]);
  }

  async round(table: string, round: number): Promise<StoredRound> {
    const early = await this.read('round', table, round);
    if (early) return early;
    const isCaughtUp = await this.catchUp();
    const found = await this.read('round', table, round);
    if (found) return found;
    // A client holds "not found" against the house, so it is never said of a round that may be waiting in Redis.
    throw isCaughtUp ? new RefusalError('round.not-found') : new HistoryUnavailableError(this.failure);
  }

  tableRounds(table: string, page: PageQuery): Promise<Page<StoredRound>> {
    return this.readLatest('tableRounds', table, page);
  }

  playerRounds(player: string, page: PageQuery): Promise<Page<PlayerRound>> {
    return this.readLatest('playerRounds', player, page);
  }

  playerTransfers(player: string, page: PageQuery): Promise<Page<StoredTransfer>> {
    return this.readLatest('playerTransfers', player, page);
  }

  trail(page: PageQuery): Promise<Page<TrailEntry>> {
    return this.readLatest('trail', page);
  }

  dailyTotals(query: TotalsQuery = {}): Promise<DailyTotal[]> {
    return this.readLatest('dailyTotals', query);
  }

  /** Entries that were set aside, because SQL held a different one under the same name or they were unreadable. */
  conflicts(page: PageQuery): Promise<Page<StoredConflict>> {
    return this.readLatest('conflicts', page);
  }

  /** Only committed entries are ever signed for, so every gateway signs the same history. */
  async checkpoint(): Promise<SignedHead> {
    const { keyring } = this.store;
    await this.catchUp();
    for (let isLastTry = false; ; isLastTry = true) {
      const { keys } = keyring;
      const { expectation } = this.mover;
      const head = await this.read('logHead', keys.current.signing);
      const isCurrent = isLastTry || head.keyCount === keys.statements.length;
      if (head.maySign && isCurrent && expectation.mark) {
        await this.guarded(Promise.resolve().then(() => assertSameLog(head, expectation)));
        return { checkpoint: signCheckpoint(keys.signer(keys.current.signing), head), size: head.size };
      }
      if (isLastTry) {
        throw this.unavailable(
          this.failure ?? new Error('the log does not announce the current signing key'),
        );
      }
      await keyring.refresh();
      await this.catchUp();
    }
  }

  /** Asks SQL as it stands. `operations.ts` lists the questions. */
  read<Name extends Read>(name: Name, ...args: ArgumentsOf<Name>): Promise<ResultOf<Name>> {
    return this.guarded(within(READ_WAIT_MS, this.reader.ask(name, ...args)));
  }

  private get isResting(): boolean {
    const isRecent = performance.now() - this.movedAtMs < MAX_REST_MS;
    return isRecent && !this.failure && this.options.seemsEmpty?.() === true;
  }

  private async pulse(): Promise<void> {
    const [gate] = await within(GATE_WAIT_MS, readGates(this.store.link, [0])).catch(() => []);
    await this.writer.ask('pulse', gate?.process ?? NO_REDIS);
  }

  private async readLatest<Name extends Read>(
    name: Name,
    ...args: ArgumentsOf<Name>
  ): Promise<ResultOf<Name>> {
    await this.catchUp();
    return this.read(name, ...args);
  }

  /** Whether all that finished before the call reached SQL in a moment. The moving job reports why not. */
  private catchUp(): Promise<boolean> {
    return within(CATCH_UP_WAIT_MS, this.drain(CATCH_UP_WAIT_MS)).catch(() => false);
  }

  private async moveBatch(): Promise<boolean> {
    const earlyMs = this.movedAtMs + MIN_MOVE_GAP_MS - performance.now();
    if (earlyMs > 0 && !this.hasMore) await sleep(earlyMs);
    this.hasMore = false;
    try {
      this.hasMore = await this.mover.move();
      this.failure = undefined;
      return this.hasMore;
    } catch (error) {
      throw (this.failure = error as Error);
    } finally {
      this.movedAtMs = performance.now();
    }
  }

  private guarded<Result>(work: Promise<Result>): Promise<Result> {
    return work.catch((error: unknown) => {
      throw this.unavailable(error);
    });
  }

  private unavailable(cause: unknown): HistoryUnavailableError {
    this.reportSparingly('read', cause);
    return new HistoryUnavailableError(cause);
  }

  private reportSparingly(source: 'move' | 'read', error: unknown): void {
    if (this.isClosed || performance.now() - this.reportedAtMs[source] < REPEAT_REPORT_MS) return;
    this.reportedAtMs[source] = performance.now();
    this.options.report(error);
  }
}
