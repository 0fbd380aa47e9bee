import { laneLength, MIN_LANE_CARDS, Shoe } from '#dealer/shoe';
import { checkField, integerBetween, readFields } from '../fields.js';
import { GameInputError, type Entropy, type Game, type TableLimits } from '../game.js';
import { findSeat, requireSeat } from '../seats.js';
import { joinSeeds, vrfOutput, vrfRequest } from '../seeds.js';
import { applyEvent } from './apply.js';
import { legalMoves, moveCost, mustMove } from './moves.js';
import { playMove, startRound, type BlackjackDeal } from './round.js';
import { BET_STEP, parseRules, type BlackjackRules } from './rules.js';
import { seatPayout } from './settlement.js';
import { cloneView, openView, type BlackjackEvent, type BlackjackView } from './view.js';

export type BlackjackOptions = Record<string, never>;

export interface BlackjackOutcome {
  readonly dealer: readonly string[];
  readonly seats: readonly { readonly seat: number; readonly hands: readonly (readonly string[])[] }[];
}

const NAME = 'blackjack';

/** Each hand can be doubled and win, which returns four bets. All the seats' payouts must add up exactly. */
function checkAmount(field: string, amount: number, rules: BlackjackRules, seats: number): void {
  const largest = Math.floor(Number.MAX_SAFE_INTEGER / (4 * rules.maxHands * seats * BET_STEP)) * BET_STEP;
  checkField(field, amount, integerBetween(BET_STEP, largest));
  if (amount % BET_STEP !== 0) {
    throw new GameInputError(field, `must be a multiple of ${BET_STEP} hundredths of a chip, not ${amount}`);
  }
}

export function checkSeats(rules: BlackjackRules, seats: number): void {
  let most = 1;
  while (laneLength(rules.decks, most + 1) >= MIN_LANE_CARDS) most += 1;
  const { accepts, expected } = integerBetween(1, most);
  const reason = `when decks is ${rules.decks} (each lane needs ${MIN_LANE_CARDS} cards)`;
  checkField('seats', seats, { accepts, expected: `${expected} ${reason}` });
}

function checkLimits(rules: BlackjackRules, { seats, minBet, maxBet }: TableLimits): void {
  checkSeats(rules, seats);
  checkAmount('minBet', minBet, rules, seats);
  checkAmount('maxBet', maxBet, rules, seats);
}

function clientSeed(entropy: Entropy): string {
  return joinSeeds(
    entropy.seats.map(({ seed }) => seed),
    entropy,
  );
}

export const blackjack: Game<
  BlackjackRules,
  BlackjackOptions,
  BlackjackView,
  BlackjackEvent,
  BlackjackDeal,
  BlackjackOutcome
> = {
  name: NAME,
  sharesDeal: true,
  parseRules,
  checkLimits,
  parseBet(rules, amount, options) {
    checkAmount('amount', amount, rules, 1);
    return readFields<BlackjackOptions>('options', options, {});
  },

  requests: (entropy) => [vrfRequest(entropy.table, NAME, entropy, clientSeed(entropy))],
  deal(rules, _bets, entropy, secret) {
    const serverSeed = secret.scheme === 'vrf' ? vrfOutput(secret.outputs, 0) : secret.serverSeed;
    return new Shoe(serverSeed, clientSeed(entropy), rules.decks);
  },

  open: openView,
  start: startRound,
  play: playMove,
  apply: applyEvent,
  clone: cloneView,

  waitingFor(view) {
    const waiting: number[] = [];
    for (const seat of view.seats) if (mustMove(view, seat)) waiting.push(seat.seat);
    return waiting;
  },
  legalMoves(view, seatNumber) {
    const seat = findSeat(view.seats, seatNumber);
    return seat ? legalMoves(view, seat) : [];
  },
  cost: (view, seat, move) => moveCost(requireSeat(view.seats, seat), move),
  timeoutMove: (view) => (view.step === 'play' ? 'stand' : 'decline'),
  alreadyPaid: () => undefined,

  payouts: (view) => view.seats.map(seatPayout),
  outcome: (view) => ({
    dealer: view.dealer.cards.slice(),
    seats: view.seats.map(({ seat, hands }) => ({ seat, hands: hands.map((hand) => hand.cards.slice()) })),
  }),
};
