import { GameInputError } from '#games/game';
import { sha256Hex } from '#primitives';
import type { Accepted } from '#protocol/commands';
import { RefusalError } from '#protocol/errors';
import type { SnapshotMessage, TableEvent } from '#protocol/events';
import type { Bet, Round, Seat, TableConfig, TableTime, TableView } from '#protocol/table-view';
import { gameNamed, liveBetAt, seatOf } from '#table/view';
import { checkCommitment, usesRevokedKey } from './check-statements.js';
import { Emitter } from './emitter.js';
import { FairnessError } from './errors.js';
import type { Verdict } from './evidence.js';
import type { Session } from './session.js';
import { newCommandId, newSeed } from './stake.js';
import { standingOf, type Standing, type Turn } from './standing.js';
import { TableFeed } from './table-feed.js';
import { Witness, type Cause } from './witness.js';

export interface BetRequest {
  /** In hundredths of a chip. */
  readonly amount: number;
  /** For Mines: `{ mines }`. */
  readonly options?: unknown;
  /** Added to the seed's random bits. */
  readonly seedText?: string;
}

export interface PlacedBet {
  readonly round: number;
  readonly verdict: Promise<Verdict>;
}

interface TableEvents {
  /** After every event or snapshot. */
  change: TableView;
  event: TableEvent;
  verdict: Verdict;
}

const termsOf = ({ game, rules, scheme, entropy }: TableConfig): string =>
  JSON.stringify([game, rules, scheme, entropy]);
const isOneOf = (error: unknown, ...codes: RefusalError['code'][]): boolean =>
  error instanceof RefusalError && codes.includes(error.code);

/** One table, as a spectator or a player follows it. Commands throw `RefusalError` or `FairnessError`. */
export class Table extends Emitter<TableEvents> {
  readonly id: string;
  /** For the client that owns the table. */
  readonly feed: TableFeed;
  /** For the same. Verdicts wait for it, or one from before a reload would come before anyone could listen. */
  handOver: () => void = () => undefined;
  private readonly witness: Witness;
  private readonly waiting = new Set<() => void>();
  private ended: Error | undefined;
  private lastMove: Promise<unknown> | undefined;
  private standing: Standing = {};

  constructor(
    private readonly session: Session,
    snapshot: SnapshotMessage,
    isJoining: boolean,
  ) {
    super();
    this.id = snapshot.table;
    const handedOver = new Promise<void>((resolve) => (this.handOver = resolve));
    this.witness = new Witness(session, this.id, handedOver, (verdict) => {
      this.emit('verdict', verdict);
    });
    this.feed = new TableFeed(session.connection, snapshot, (cause) => {
      this.follow(cause);
    });
    this.follow({ isJoining });
  }

  get view(): TableView {
    return this.feed.view;
  }

  /** The table's clock. A deadline in the view, less this, is the time left in milliseconds. */
  get now(): TableTime {
    return this.feed.now;
  }

  get seat(): Seat | undefined {
    return this.session.player === undefined ? undefined : seatOf(this.view, this.session.player);
  }

  /** The player's bet in the current round. */
  get ownBet(): Bet | undefined {
    const { seat } = this;
    return seat && liveBetAt(this.view.round, seat.seat);
  }

  /** Undefined unless the player has a move to make. */
  get turn(): Turn | undefined {
    return this.standing.turn;
  }

  /** Resolves once the view meets a condition. */
  async until(isMet: (view: TableView) => unknown): Promise<void> {
    while (!isMet(this.view)) {
      if (this.ended) throw this.ended;
      await new Promise<void>((resolve) => {
        const wake = (): void => {
          this.waiting.delete(wake);
          resolve();
        };
        this.waiting.add(wake);
      });
    }
  }

  async sit(buyIn: number, seat?: number): Promise<void> {
    await this.session.connection.request('sit', { id: newCommandId(), table: this.id, buyIn, seat });
    await this.feed.resuming;
  }

  /** Resolves once the seat is free, which for a locked bet is the end of the round. */
  async leave(): Promise<void> {
    const { round } = this.view;
    if (round) this.witness.notebook.write(round.number, 'hasLeft', true);
    await this.session.connection.request('leave', { id: newCommandId(), table: this.id });
    await this.until(() => !this.seat);
  }

  /**
   * Checks the commitment, draws a seed and bets, in the next round if this one is already locked.
   * The seed is revealed by itself, once the signed lock holds the bet.
   */
  async bet(request: BetRequest): Promise<PlacedBet> {
    this.assertNoFailure();
    if (this.ownBet) throw new RefusalError('bet.already-placed');
    const terms = termsOf(this.view.config);
    for (let missed = 0; ;) {
      await this.until(
        ({ round }) =>
          this.session.failure ?? (!this.seat || (round?.phase === 'betting' && round.number !== missed)),
      );
      this.assertNoFailure();
      const { view } = this;
      const { round } = view;
      if (!this.seat || !round) throw new RefusalError('seat.not-seated');
      if (termsOf(view.config) !== terms)
        throw new RefusalError('bet.invalid', "The table's rules have changed.");
      await checkCommitment(this.session, view, round);
      this.assertNoFailure();
      const isOpen = this.view.round?.commitment === round.commitment && !usesRevokedKey(this.session, round);
      const placed = isOpen && (await this.betOn(view.config, round, request));
      if (placed) return placed;
      missed = round.number;
    }
  }

  /** Moves are sent one at a time, so that a repeat of one cannot come after the next. */
  act(move: string): Promise<Accepted> {
    const round = this.ownBet ? this.view.round?.number : this.view.previous?.number;
    const send = (): Promise<Accepted> => this.sendMove(round, move);
    const sent = this.lastMove?.then(send, send) ?? send();
    this.lastMove = sent;
    return sent;
  }

  /** Bets, asks `choose` for each move, and returns the round's verdict. */
  async play(request: BetRequest, choose: (turn: Turn) => string | Promise<string>): Promise<Verdict> {
    const { round, verdict } = await this.bet(request);
    const open = this.witness.following(round);
    const isOver = (): boolean => !open || open.isConcluded;
    // A bet that is not locked leaves with its seat, and an empty table may never end the round.
    const isGone = (): boolean => !this.seat && this.view.round?.phase === 'betting';
    for (;;) {
      await this.until(() => isOver() || isGone() || this.turn);
      if (!isOver() && isGone()) throw new RefusalError('seat.not-seated');
      const { turn } = this;
      if (isOver() || !turn) return verdict;
      const movesBefore = this.ownMoveCount;
      const hasMovedOn = (): boolean => isOver() || this.ownMoveCount > movesBefore;
      const move = await choose(turn);
      if (!turn.moves.includes(move))
        throw new RefusalError('move.illegal', `Choose from ${turn.moves.join(', ')}.`);
      // While the choice was being made, the clock may have made it.
      if (hasMovedOn()) continue;
      await this.act(move).catch((error: unknown) => {
        if (!isOneOf(error, 'move.illegal', 'round.not-current', 'round.no-bet')) throw error;
      });
      await this.until(hasMovedOn);
    }
  }

  /** For the client that owns the table. */
  end(error: Error): void {
    this.ended = error;
    this.witness.abandon(error);
    for (const wake of this.waiting) wake();
  }

  private follow(cause: Cause): void {
    const { view } = this;
    this.standing = standingOf(view, this.session.player);
    this.witness.observe(view, cause, this.standing);
    if (cause.event) this.emit('event', cause.event);
    this.emit('change', view);
    for (const wake of this.waiting) wake();
  }

  private assertNoFailure(): void {
    if (this.session.failure !== undefined) throw new FairnessError(`no more bets: ${this.session.failure}`);
  }

  private async sendMove(round: number | undefined, move: string): Promise<Accepted> {
    if (round === undefined) throw new RefusalError('round.no-bet');
    const { notebook } = this.witness;
    const turn = this.ownMoveCount;
    const sent = { id: newCommandId(), move, turn, wasLegal: !!this.turn?.moves.includes(move) };
    const message = { id: sent.id, table: this.id, round, move, turn };
    const open = this.witness.following(round);
    if (!open) return this.session.connection.request('act', message, () => true);
    notebook.noteMove(round, sent);
    // A cash-out is also answered, with no event, if the seat had been paid already.
    const wasMade = ({ event, payout }: Accepted): boolean => event !== undefined || payout === undefined;
    const reply = await open.send('act', message, (accepted) => {
      if (wasMade(accepted)) notebook.noteMove(round, { ...sent, isAcknowledged: true });
    });
    // The answer to a repeat can overtake the events, and the next move takes its turn from the view.
    if (wasMade(reply)) await this.until(() => open.isConcluded || this.ownMoveCount > turn);
    return reply;
  }

  private get ownMoveCount(): number {
    return this.standing.part?.moveCount ?? 0;
  }

  /** Undefined if the round went on without the bet. */
  private async betOn(
    config: TableConfig,
    shown: Round,
    request: BetRequest,
  ): Promise<PlacedBet | undefined> {
    const { number: round, commitmentHash: commitment } = shown;
    const open = this.witness.following(round);
    if (!open) return undefined;
    const { amount } = request;
    let options;
    try {
      options = gameNamed(config.game).parseBet(config.rules, amount, request.options ?? {}) as object;
    } catch (error) {
      throw error instanceof GameInputError ? new RefusalError('bet.invalid', error.message) : error;
    }
    const stake = { amount, options, seed: newSeed(request.seedText) };
    const { verdict } = open;
    this.witness.stake(open, stake);
    const message = {
      id: newCommandId(),
      table: this.id,
      round,
      commitment,
      amount,
      options,
      seedHash: sha256Hex(stake.seed),
    };
    try {
      await open.send('bet', message, () => {
        this.witness.notebook.noteStake(round, { ...stake, isAcknowledged: true });
      });
    } catch (error) {
      if (!isOneOf(error, 'round.not-current', 'round.wrong-phase')) throw error;
      // After a long outage this can be the answer to a repeat of a bet that was taken. The record knows.
      const { bet, status } = await verdict;
      if (!bet && status !== 'failed') return undefined;
    }
    return { round, verdict };
  }
}
