import type { TableEvent } from '#protocol/events';
import { statementHash } from '#protocol/note';
import type { FinishedRound, Round, TableView } from '#protocol/table-view';
import { lockedStake } from './check-statements.js';
import type { Stake, Verdict } from './evidence.js';
import { Notebook } from './notebook.js';
import { OpenRound } from './open-round.js';
import type { Session } from './session.js';
import { note, see, seeChips } from './sightings.js';
import { newCommandId } from './stake.js';
import type { Standing } from './standing.js';
import { TurnTimer } from './turn-timer.js';

/** How a view came about: by an event or else a snapshot. */
export interface Cause {
  readonly event?: TableEvent;
  /** The seat may have been taken just now, so that its chips need not follow from earlier rounds. */
  readonly isJoining?: boolean;
}

/** Follows a table's rounds: keeps what was shown, reveals the seed when that is safe, and has each judged. */
export class Witness {
  readonly notebook: Notebook;
  private readonly open = new Map<number, OpenRound>();
  private lastEnded: { readonly number: number; readonly hash: string | undefined } | undefined;
  /** From a result until the next commitment. */
  private chipsBetweenRounds: number | undefined;
  private readonly turns: TurnTimer;

  constructor(
    private readonly session: Session,
    private readonly table: string,
    /** Until then the table's user can neither hear of a verdict nor make a move. */
    private readonly handedOver: Promise<void>,
    private readonly announce: (verdict: Verdict) => void,
  ) {
    const { storage, url, connection, player = '' } = session;
    this.notebook = new Notebook(storage, `cutcard:${url}:${player}:${table}`);
    this.turns = new TurnTimer(connection, this.notebook, handedOver, (open) => this.save(open));
    for (const number of this.notebook.rounds) {
      const seen = this.notebook.read(number, 'seen');
      if (seen && !this.notebook.read(number, 'isJudged')) this.follow(number, seen);
    }
  }

  /** To be called with every view, in order. Throws for one that is malformed. */
  observe(view: TableView, cause: Cause, { chips, part, turn }: Standing): void {
    const { round, previous } = view;
    for (const [number, open] of this.open) {
      // Another tab may have noted a round that is newer than this one's first snapshot.
      if (!open.wasShown && number > (round ?? previous ?? open).number) continue;
      if (number !== round?.number) this.end(open, view, chips, cause);
    }
    const open = round && (this.open.get(round.number) ?? this.begin(round, previous));
    this.chipsBetweenRounds = round || chips === undefined ? undefined : (this.chipsBetweenRounds ?? chips);
    if (!round || !open || open.isConcluded) return;
    const { seen } = open;
    if (cause.isJoining) seen.chips = undefined;
    const isUnbroken = !!cause.event && !!open.wasShown;
    const wasLocked = open.wasShown === 'locked';
    if (wasLocked && round.lock === undefined)
      note(seen.faults, 'the lock was taken back after it was shown');
    open.wasShown = round.lock === undefined ? 'open' : 'locked';

    // Nobody can give up a seat, and take another with other chips, while it has a locked bet.
    const isBound =
      wasLocked && round.bets.some((bet) => bet.player === this.session.player && !bet.withheld);
    const hasNewChips = seeChips(seen, chips, isUnbroken || isBound);
    const hasNews = see(seen, { ...round, part }, round.moves.length);
    seen.moveMs = Math.max(seen.moveMs, view.config.clocks.moveMs);
    this.compareLocks(open);
    this.turns.offer(open, turn && part?.moveCount);
    if (hasNews || hasNewChips) this.save(open);
    // A house that has contradicted itself might never end the round.
    if (seen.faults.length > 0) open.conclude(undefined, false);
    else if (round.phase === 'revealing' && !open.hasRevealed) this.reveal(open);
  }

  /** The round, if it has not ended yet. */
  following(number: number): OpenRound | undefined {
    return this.open.get(number);
  }

  /** Notes a bet before it is sent. */
  stake(open: OpenRound, stake: Stake): void {
    open.isOwn = true;
    this.notebook.open(open.number);
    this.notebook.noteStake(open.number, stake);
    this.notebook.erase(open.number, 'hasLeft');
    this.save(open);
  }

  abandon(error: Error): void {
    this.turns.stop();
    for (const open of this.open.values()) open.abandon(error);
    this.open.clear();
  }

  private begin({ number, commitment }: Round, previous: FinishedRound | null): OpenRound {
    const { lastEnded } = this;
    const known = lastEnded?.number === number - 1 ? lastEnded.hash : undefined;
    const open = this.follow(
      number,
      this.notebook.read(number, 'seen') ?? {
        commitment,
        previous: known ?? (previous ? statementHash(previous.record.result) : undefined),
        moveMs: 0,
        turnsOpenMs: {},
        plays: [],
        faults: [],
        doubts: [],
      },
    );
    // Another tab's note may be from later in the round, or from before the seat was taken again.
    open.seen.chips = this.chipsBetweenRounds;
    const last = Math.max(previous?.number ?? 0, lastEnded?.number ?? 0);
    if (number !== last + 1) note(open.seen.faults, `round ${number} was opened after round ${last}`);
    return open;
  }

  private follow(number: number, seen: OpenRound['seen']): OpenRound {
    const { session, table, notebook, turns } = this;
    const announce = (verdict: Verdict): Promise<void> => this.handedOver.then(() => this.announce(verdict));
    const open = new OpenRound(
      { session, table, notebook, announce, waitingChanged: turns.update },
      number,
      seen,
    );
    this.open.set(number, open);
    return open;
  }

  private save({ number, seen }: OpenRound): void {
    if (this.session.storage) this.notebook.write(number, 'seen', { ...seen, plays: seen.plays.slice(-1) });
  }

  /** Tabs share a seed. A house that showed one of them a lock to get it must not settle another on a second. */
  private compareLocks({ number, seen }: OpenRound): void {
    if (!this.session.storage) return;
    const { commitment, lock } = seen;
    const first = this.notebook.read(number, 'firstLock');
    if (first) see(seen, first, 0);
    else if (lock !== undefined) this.notebook.write(number, 'firstLock', { commitment, lock });
  }

  private reveal(open: OpenRound): void {
    const { number: round } = open;
    const { player } = this.session;
    const { commitment, lock } = open.seen;
    const { stakes, reveal } = this.notebook.done(round);
    open.hasRevealed = true;
    if (player === undefined || lock === undefined || stakes.length === 0) return;
    const stake = lockedStake(commitment, lock, player, stakes);
    if (!stake || reveal === 'acknowledged') return;
    this.notebook.write(round, 'reveal', 'sent');
    open
      .send('reveal', { id: newCommandId(), table: this.table, round, seed: stake.seed }, () => {
        this.notebook.write(round, 'reveal', 'acknowledged');
      })
      // The verdict tells what became of a seed that was not taken.
      .catch(() => undefined);
  }

  private end(
    open: OpenRound,
    { round, previous }: TableView,
    chips: number | undefined,
    cause: Cause,
  ): void {
    const { number, seen } = open;
    this.turns.offer(open, undefined);
    const finished = number === previous?.number ? previous : undefined;
    if (finished) {
      see(seen, { ...finished.record, play: finished.play }, Number.MAX_SAFE_INTEGER);
      seen.ending = { bets: finished.bets, payouts: finished.payouts };
    } else if (cause.event) {
      note(seen.faults, 'the round was replaced before it had ended');
    } else if (number > (previous?.number ?? 0)) {
      note(seen.faults, 'the round vanished: the table went back to an earlier one');
    }
    this.compareLocks(open);
    const { rounds } = this.notebook;
    const hasPlayedSince = rounds.some((other) => other > number && other !== round?.number);
    if (chips !== undefined && !cause.isJoining && !hasPlayedSince) {
      seen.after = { chips, isBeyondDoubt: !!cause.event };
    }
    if (open.wasShown) this.lastEnded = { number, hash: finished && statementHash(finished.record.result) };
    const { player, judgesOwnRoundsOnly } = this.session;
    open.isOwn ||= rounds.includes(number) || !!finished?.bets.some((bet) => bet.player === player);
    const haveChipsMoved = seen.after && seen.after.chips !== (seen.chips ?? seen.after.chips);
    const isSuspect = seen.faults.length + seen.doubts.length > 0 || haveChipsMoved;
    if (open.isOwn || isSuspect || (finished && !judgesOwnRoundsOnly)) {
      open.conclude(finished?.record, seen.faults.length === 0);
    }
    this.open.delete(number);
  }
}
