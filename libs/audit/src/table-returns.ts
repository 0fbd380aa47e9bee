import type { CheckedRound } from './check-record.js';

/** Withheld seats count only in `bets` and `withheld`. */
export interface RoundFigures {
  readonly game: string;
  /** JSON. Absent unless the round was dealt and replayed. */
  readonly rules?: string;
  readonly isCancelled: boolean;
  readonly isCutShort: boolean;
  readonly bets: number;
  readonly withheld: number;
  /** The first bets, without doubles, splits and insurance. */
  readonly wagered: number;
  readonly staked: number;
  readonly payout: number;
}

export interface TableReturn {
  readonly table: string;
  readonly game: string;
  readonly rounds: number;
  readonly cancelledRounds: number;
  readonly cutShortRounds: number;
  readonly bets: number;
  readonly withheldBets: number;
  readonly withheldPercent: number;
  readonly staked: number;
  readonly payout: number;
  /** What came back for every 100 first bet. This and the next two are null until a round has been dealt. */
  readonly actualReturnPercent: number | null;
  /** With the best play, under the rules of each round. */
  readonly expectedReturnPercent: number | null;
  /** Of the actual return. */
  readonly standardErrorPercent: number | null;
}

/** What the best play gets back for each unit first bet. `rules` is JSON. */
export type ReturnToPlayer = (game: string, rules: string) => Promise<number>;

export function roundFigures({ commitment, lock, ending, withheldSeats, view }: CheckedRound): RoundFigures {
  const sum = <Item extends { seat: number }>(items: readonly Item[], of: (item: Item) => number): number =>
    items.reduce((total, item) => (withheldSeats.includes(item.seat) ? total : total + of(item)), 0);
  const bets = lock?.bets ?? [];
  const payouts = ending.type === 'result' ? ending.payouts : [];
  return {
    game: commitment.game,
    rules: view === undefined ? undefined : JSON.stringify(commitment.rules),
    isCancelled: ending.type === 'cancellation',
    isCutShort: ending.type === 'result' && ending.cutShort !== undefined,
    bets: bets.length,
    withheld: withheldSeats.length,
    wagered: sum(bets, ({ amount }) => amount),
    staked: sum(payouts, ({ staked }) => staked),
    payout: sum(payouts, ({ payout }) => payout),
  };
}

class TableTally {
  readonly #counts = {
    rounds: 0,
    cancelledRounds: 0,
    cutShortRounds: 0,
    bets: 0,
    withheldBets: 0,
    staked: 0,
    payout: 0,
  };
  /** First bets, by game and rules. */
  readonly #wagers = new Map<string, { game: string; rules: string; wagered: number }>();
  #game = '';
  #wagered = 0;
  /** The seats of a round share a dealer, so the round is the unit of chance. */
  #netSquared = 0;

  add({ game, rules, isCancelled, isCutShort, bets, withheld, wagered, staked, payout }: RoundFigures): void {
    const counts = this.#counts;
    this.#game = game;
    counts.rounds++;
    counts.cancelledRounds += Number(isCancelled);
    counts.cutShortRounds += Number(isCutShort);
    counts.bets += bets;
    counts.withheldBets += withheld;
    if (rules === undefined) return;
    counts.staked += staked;
    counts.payout += payout;
    this.#wagered += wagered;
    this.#netSquared += (payout - staked) ** 2;
    const wager = this.#wagers.get(game + rules) ?? { game, rules, wagered: 0 };
    wager.wagered += wagered;
    this.#wagers.set(game + rules, wager);
  }

  async report(table: string, returnToPlayer: ReturnToPlayer): Promise<TableReturn> {
    const { bets, withheldBets, staked, payout } = this.#counts;
    let expected = 0;
    for (const { game, rules, wagered } of this.#wagers.values()) {
      expected += wagered * (await returnToPlayer(game, rules));
    }
    const percent = (amount: number): number | null =>
      this.#wagered > 0 ? (100 * amount) / this.#wagered : null;
    return {
      table,
      game: this.#game,
      ...this.#counts,
      withheldPercent: bets > 0 ? (100 * withheldBets) / bets : 0,
      actualReturnPercent: percent(this.#wagered + payout - staked),
      expectedReturnPercent: percent(expected),
      standardErrorPercent: percent(Math.sqrt(this.#netSquared)),
    };
  }
}

/** Each table's actual against its expected return. */
export class TableReturns {
  readonly #tables = new Map<string, TableTally>();

  add(table: string, figures: RoundFigures): void {
    let tally = this.#tables.get(table);
    if (!tally) this.#tables.set(table, (tally = new TableTally()));
    tally.add(figures);
  }

  /** In order of table. */
  report(returnToPlayer: ReturnToPlayer): Promise<TableReturn[]> {
    const tables = [...this.#tables].sort(([one], [other]) => (one < other ? -1 : 1));
    return Promise.all(tables.map(([table, tally]) => tally.report(table, returnToPlayer)));
  }
}
