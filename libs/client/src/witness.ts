import { statementHash } from '#protocol/note';
import type { Note, RoundRecord } from '#protocol/statements';
import type { FinishedRound, Round, TableView } from '#protocol/table-view';
import { lockedStake } from './check-statements.js';
import type { Seen, Stake, Verdict } from './evidence.js';
import { fetchRecord } from './fetch-record.js';
import { memoryStorage, Notebook } from './notebook.js';
import type { Session } from './session.js';
import { newCommandId } from './stake.js';

interface OpenRound {
  readonly seen: Seen;
  /** Commands whose answers the verdict must wait for. */
  readonly unanswered: Promise<unknown>[];
  readonly verdict: Promise<Verdict>;
  readonly conclude: (verdict: Promise<Verdict>) => void;
  hasRevealed: boolean;
}

/** Follows a table's rounds: keeps what was shown, reveals the seed when that is safe, and has each judged. */
export class Witness {
  readonly notebook: Notebook;
  private readonly open = new Map<number, OpenRound>();

  constructor(
    private readonly session: Session,
    private readonly table: string,
    private readonly announce: (verdict: Verdict) => void,
  ) {
    const { storage = memoryStorage(), url, player = '' } = session;
    this.notebook = new Notebook(storage, `cutcard:${url}:${player}:${table}`);
    for (const number of this.notebook.rounds) {
      const seen = this.notebook.read(number, 'seen');
      if (seen && !this.notebook.read(number, 'isJudged')) this.follow(number, seen);
    }
  }

  /** To be called with every view, in order. */
  observe({ round, previous }: TableView): void {
    for (const [number, open] of this.open) {
      if (number === previous?.number) this.end(number, open, previous);
      else if (number !== round?.number) this.end(number, open, undefined);
    }
    if (!round) return;
    const open =
      this.open.get(round.number) ??
      this.follow(round.number, {
        commitment: round.commitment,
        previous: previous?.number === round.number - 1 ? statementHash(previous.record.result) : undefined,
        plays: [],
        faults: [],
      });
    const hasNews = see(open.seen, round, round.moves.length);
    if (hasNews && this.notebook.rounds.includes(round.number)) this.save(round.number, open.seen);
    if (round.phase === 'revealing' && !open.hasRevealed) this.reveal(round, open);
  }

  /** Notes a bet on the current round before it is sent, and returns the round's verdict to come. */
  stake(number: number, stake: Stake): Promise<Verdict> {
    const open = this.open.get(number);
    if (!open) throw new Error(`Round ${number} is not being followed`);
    this.notebook.open(number);
    this.notebook.noteStake(number, stake);
    this.save(number, open.seen);
    return open.verdict;
  }

  /** Holds the round's verdict back until a command has been answered. */
  awaiting<Answer>(number: number, answer: Promise<Answer>): Promise<Answer> {
    this.open.get(number)?.unanswered.push(answer);
    return answer;
  }

  abandon(error: Error): void {
    for (const open of this.open.values()) open.conclude(Promise.reject(error));
    this.open.clear();
  }

  private follow(number: number, seen: Seen): OpenRound {
    let conclude: OpenRound['conclude'] = () => undefined;
    const verdict = new Promise<Verdict>((resolve) => (conclude = resolve));
    verdict.catch(() => undefined);
    const open = { seen, unanswered: [], verdict, conclude, hasRevealed: false };
    this.open.set(number, open);
    return open;
  }

  private save(number: number, seen: Seen): void {
    if (this.session.storage) this.notebook.write(number, 'seen', { ...seen, plays: seen.plays.slice(-1) });
  }

  private reveal({ number: round }: Round, open: OpenRound): void {
    const { player, connection } = this.session;
    const { commitment, lock, faults } = open.seen;
    const { stakes, reveal } = this.notebook.done(round);
    open.hasRevealed = true;
    if (player === undefined || lock === undefined || stakes.length === 0 || faults.length > 0) return;
    const stake = lockedStake(commitment, lock, player, stakes);
    if (!stake || reveal === 'acknowledged') return;
    this.notebook.write(round, 'reveal', 'sent');
    const sent = connection.request('reveal', {
      id: newCommandId(),
      table: this.table,
      round,
      seed: stake.seed,
    });
    open.unanswered.push(
      sent.then(
        () => {
          this.notebook.write(round, 'reveal', 'acknowledged');
        },
        // The verdict tells what became of a seed that was not taken.
        () => undefined,
      ),
    );
  }

  private end(number: number, open: OpenRound, finished: FinishedRound | undefined): void {
    this.open.delete(number);
    const isOwn = this.notebook.rounds.includes(number);
    if (!isOwn && (!finished || this.session.judgesOwnRoundsOnly)) return;
    if (finished) {
      see(open.seen, { ...finished.record, play: finished.play }, Number.MAX_SAFE_INTEGER);
      open.seen.payouts = finished.payouts;
    }
    open.conclude(this.judge(number, open, finished?.record, isOwn));
  }

  private async judge(
    round: number,
    open: OpenRound,
    shown: RoundRecord | undefined,
    isOwn: boolean,
  ): Promise<Verdict> {
    const { session, table, notebook } = this;
    const { keys, player, beaconChains } = session;
    await Promise.allSettled(open.unanswered);
    const record = shown ?? (await fetchRecord(session, table, round));
    const evidence = { ...open.seen, ...notebook.done(round), table, round, player, record, beaconChains };
    let verdict = await session.judge({ ...evidence, keyStatements: keys.statements });
    if (verdict.status === 'failed') {
      // The round may rest on a key statement that has not reached this client yet.
      await keys.refresh().catch(() => undefined);
      verdict = await session.judge({ ...evidence, keyStatements: keys.statements });
    }
    if (verdict.status === 'failed')
      session.failure ??= `round ${round} at ${table} failed: ${verdict.reasons.join('; ')}`;
    if (isOwn) notebook.write(round, 'isJudged', true);
    this.announce(verdict);
    return verdict;
  }
}

/** Returns whether there was anything new to keep. */
function see(
  seen: Seen,
  shown: { commitment: Note; lock?: Note; play?: unknown },
  moveCount: number,
): boolean {
  const fault = (problem: string): void => {
    if (!seen.faults.includes(problem)) seen.faults.push(problem);
  };
  if (shown.commitment !== seen.commitment) fault('the round was shown with two different commitments');
  if (seen.lock !== undefined && shown.lock !== seen.lock)
    fault('the lock was replaced or taken back after it was shown');
  const isNewLock = seen.lock === undefined && shown.lock !== undefined;
  if (isNewLock) Object.assign(seen, { lock: shown.lock, lockSeenUnixMs: Date.now() });
  const isNewPlay = shown.play !== undefined && shown.play !== seen.plays.at(-1)?.play;
  if (isNewPlay) seen.plays.push({ moveCount, play: shown.play });
  return isNewLock || isNewPlay;
}
