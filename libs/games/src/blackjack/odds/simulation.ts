import { Shoe } from '#dealer/shoe';
import { sha256Hex } from '#primitives';
import { blackjack } from '../game.js';
import { BET_STEP, type BlackjackRules } from '../rules.js';
import { basicMove, type BlackjackStrategy } from './strategy.js';

/** Some consecutive rounds of a simulation. A round's cards depend only on `seed` and its number. */
export interface Batch {
  readonly rules: BlackjackRules;
  readonly strategy: BlackjackStrategy;
  readonly seats: number;
  readonly seed: string;
  readonly firstRound: number;
  readonly rounds: number;
}

/** Sums over rounds of what the house won from all seats. Integers, so they add up the same in any order. */
export interface Tally {
  readonly rounds: number;
  readonly won: number;
  readonly wonSquared: number;
}

export interface Estimate {
  readonly houseEdge: number;
  readonly standardError: number;
}

/** Plays basic strategy through the shoe and the rules that real tables use. */
export function playBatch({ rules, strategy, seats, seed, firstRound, rounds }: Batch): Tally {
  const serverSeed = sha256Hex(seed);
  const bets = Array.from({ length: seats }, (_, seat) => ({ seat, amount: BET_STEP, options: {} }));
  let won = 0;
  let wonSquared = 0;
  for (let round = firstRound; round < firstRound + rounds; round++) {
    const shoe = new Shoe(serverSeed, String(round), rules.decks);
    const view = blackjack.open(rules, bets);
    blackjack.start(view, shoe);
    while (view.step !== 'over') {
      for (const seat of blackjack.waitingFor(view)) {
        blackjack.play(view, shoe, seat, basicMove(strategy, view, seat, blackjack.legalMoves(view, seat)));
      }
    }
    let net = 0;
    for (const { staked, payout } of blackjack.payouts(view)) net += staked - payout;
    won += net;
    wonSquared += net * net;
  }
  return { rounds, won, wonSquared };
}

export function addTallies(one: Tally, other: Tally): Tally {
  return {
    rounds: one.rounds + other.rounds,
    won: one.won + other.won,
    wonSquared: one.wonSquared + other.wonSquared,
  };
}

/** A round is one sample, however many seats: they face the same dealer, so they are not independent. */
export function estimate({ rounds, won, wonSquared }: Tally, seats: number): Estimate {
  const bet = BET_STEP * seats;
  const mean = won / rounds;
  const variance = (wonSquared - won * mean) / (rounds - 1);
  return { houseEdge: mean / bet, standardError: Math.sqrt(variance / rounds) / bet };
}
