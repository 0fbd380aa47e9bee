import type { Accepted, Commands } from '#protocol/commands';
import type { RoundRecord } from '#protocol/statements';
import { restsOnUnseenKeys } from './check-statements.js';
import type { Seen, Verdict } from './evidence.js';
import { fetchRecord } from './fetch-record.js';
import type { Notebook } from './notebook.js';
import type { Session } from './session.js';

/** Answers can only make a verdict stricter, so a house that holds them back cannot hold that back too. */
const ANSWER_WAIT_MS = 3_000;

interface Setting {
  readonly session: Session;
  readonly table: string;
  readonly notebook: Notebook;
  readonly announce: (verdict: Verdict) => Promise<void>;
  /** Called when `isWaiting` may have changed. */
  readonly waitingChanged: () => void;
}

/** One round, from its first sight to its verdict. */
export class OpenRound {
  readonly verdict: Promise<Verdict>;
  /** Undefined while it is known only from the notebook. */
  wasShown: 'open' | 'locked' | undefined;
  isOwn = false;
  hasRevealed = false;
  isConcluded = false;
  private readonly unanswered = new Set<Promise<unknown>>();
  private settle: (verdict: Promise<Verdict>) => void = () => undefined;

  constructor(
    private readonly setting: Setting,
    readonly number: number,
    readonly seen: Seen,
  ) {
    this.verdict = new Promise((resolve) => (this.settle = resolve));
    this.verdict.catch(() => undefined);
  }

  /** Whether a command is unanswered. A player's next one waits for it. */
  get isWaiting(): boolean {
    return this.unanswered.size > 0;
  }

  /** The verdict waits for the answer, and for `acknowledged` to have noted it. */
  send<Name extends 'bet' | 'reveal' | 'act'>(
    name: Name,
    message: Commands[Name]['send'],
    acknowledged: (reply: Accepted) => void,
  ): Promise<Accepted> {
    const answer = this.setting.session.connection
      .request(name, message, () => this.isConcluded)
      .finally(() => {
        this.unanswered.delete(answer);
        this.setting.waitingChanged();
      })
      .then((reply) => {
        acknowledged(reply);
        return reply;
      });
    this.unanswered.add(answer);
    this.setting.waitingChanged();
    return answer;
  }

  conclude(shown: RoundRecord | undefined, mayFetch: boolean): void {
    if (!this.isConcluded) this.settle(this.judge(shown, mayFetch));
    this.isConcluded = true;
  }

  abandon(error: Error): void {
    if (!this.isConcluded) this.settle(Promise.reject(error));
    this.isConcluded = true;
  }

  private async judge(shown: RoundRecord | undefined, mayFetch: boolean): Promise<Verdict> {
    const { number: round, seen } = this;
    const { session, table, notebook, announce } = this.setting;
    const { keys, player, beaconChains } = session;
    const fail = (reasons: readonly string[]): void => {
      session.failure ??= `round ${round} at ${table} failed: ${reasons.join('; ')}`;
    };
    if (seen.faults.length > 0) fail(seen.faults);
    if (this.isWaiting) await this.answers();
    const record = shown ?? (mayFetch ? await fetchRecord(session, table, round) : undefined);
    const evidence = { ...seen, ...notebook.done(round), table, round, player, record, beaconChains };
    const known = keys.statements;
    let verdict = await session.judge({ ...evidence, keyStatements: known });
    if (verdict.status === 'failed' && record) {
      if (restsOnUnseenKeys(session, record)) await keys.refresh();
      if (keys.statements !== known)
        verdict = await session.judge({ ...evidence, keyStatements: keys.statements });
    }
    if (verdict.status === 'failed') fail(verdict.reasons);
    notebook.write(round, 'isJudged', true);
    await announce(verdict);
    return verdict;
  }

  private answers(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, ANSWER_WAIT_MS);
      void Promise.allSettled(this.unanswered).then(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
