/** A seat that takes part in a round. Amounts everywhere are integers, in hundredths of a chip. */
export interface SeatBet<Options = unknown> {
  readonly seat: number;
  readonly amount: number;
  readonly options: Options;
}

export interface TableLimits {
  readonly seats: number;
  readonly minBet: number;
  readonly maxBet: number;
}

/** The public inputs to a round's randomness. Withheld seats are left out. */
export interface Entropy {
  readonly table: string;
  /** `<table>.<round>.<salt>` */
  readonly nonce: string;
  /** In seat order. On a beacon table each seed is the bet's seed hash. */
  readonly seats: readonly { readonly player: string; readonly seed: string }[];
  /** The beacon's hex randomness, on beacon tables only. */
  readonly beacon?: string;
}

/** The house's input to a round's randomness. `outputs` are hex and answer `Game.requests` in order. */
export type HouseSecret =
  | { readonly scheme: 'seed-hash'; readonly serverSeed: string }
  | { readonly scheme: 'vrf'; readonly outputs: readonly string[] };

/** What a seat has put at stake, and what it gets back, stake included. */
export interface SeatPayout {
  readonly seat: number;
  readonly staked: number;
  readonly payout: number;
}

/** Thrown for rules, limits or a bet that a game does not allow. The message names the field. */
export class GameInputError extends Error {
  constructor(
    readonly field: string,
    problem: string,
  ) {
    super(`${field} ${problem}`);
    this.name = 'GameInputError';
  }
}

/**
 * The rules of one game, shared by the server, clients, the verifier and the odds simulation.
 *
 * A `View` is plain JSON and wholly public: it is built from `open` and events alone. Everything hidden
 * lives in the `Deal`, which is derived from the seeds and does not depend on any move. So nothing leaks
 * unless an event says it.
 *
 * `start`, `play` and `apply` change the view in place; call `clone` first to keep the old one.
 * A move is a short string, such as `hit` or `pick:12`.
 */
export interface Game<
  Rules = unknown,
  Options = unknown,
  View = unknown,
  Event = unknown,
  Deal = unknown,
  Outcome = unknown,
> {
  readonly name: string;
  /** Whether one seat's seed has a say in what the others are dealt. */
  readonly sharesDeal: boolean;

  /** Checks a rules object and fills in missing fields. Throws `GameInputError`. */
  parseRules(input: unknown): Rules;
  /** Throws `GameInputError` if a table with these limits cannot be dealt or paid exactly. */
  checkLimits(rules: Rules, limits: TableLimits): void;
  /** Checks a bet and returns its options in canonical form (`{}` if none). Throws `GameInputError`. */
  parseBet(rules: Rules, amount: number, options: unknown): Options;

  /** The texts that the VRF is asked to prove for this round. */
  requests(entropy: Entropy): string[];
  /** `bets` and `entropy.seats` list the same seats in the same order. */
  deal(rules: Rules, bets: readonly SeatBet<Options>[], entropy: Entropy, secret: HouseSecret): Deal;

  /** The view before anything is dealt. */
  open(rules: Rules, bets: readonly SeatBet<Options>[]): View;
  /** Deals, and plays on until a seat must move or the round is over. Returns the events that it applied. */
  start(view: View, deal: Deal): Event[];
  /** Makes one of `legalMoves`, and plays on likewise. Returns the events that it applied. */
  play(view: View, deal: Deal, seat: number, move: string): Event[];
  /** Repeats an event on a view that has no deal: a client's, or another gateway's. */
  apply(view: View, event: Event): void;
  /** Given the only events that will be applied to it, the copy may share the parts that they leave alone. */
  clone(view: View, events?: readonly Event[]): View;

  /** The seats that have a move to make, in order. Empty after `start` means that the round is over. */
  waitingFor(view: View): number[];
  /** Empty for a seat that has nothing to decide or is not in the round. */
  legalMoves(view: View, seat: number): string[];
  /** What a legal move adds to the seat's stake. */
  cost(view: View, seat: number, move: string): number;
  /** The free move made for a seat that ran out of time. `play` takes it even if it is not in `legalMoves`. */
  timeoutMove(view: View, seat: number): string;
  /**
   * The seat's payout, if the move asks for something that has already happened, such as a cash-out after
   * an automatic one. Such a move succeeds and changes nothing.
   */
  alreadyPaid(view: View, seat: number, move: string): number | undefined;

  /** One entry for each seat, in order. Only for a round that is over. */
  payouts(view: View): SeatPayout[];
  /** Every card or board, as plain JSON for the signed result. Only for a round that is over. */
  outcome(view: View, deal: Deal): Outcome;
}
