import { findGame } from '#games/catalog';
import { GameInputError, type Game } from '#games/game';
import type { Commitment, Lock } from '#protocol/statements';
import { firstDifference } from './difference.js';
import { RecordError, type ProblemCode } from './problem.js';

export interface Terms {
  readonly game: Game;
  readonly rules: unknown;
}

function allowedByGame<Value>(code: ProblemCode, subject: string, parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    if (!(error instanceof GameInputError)) throw error;
    throw new RecordError(code, `${subject}: ${error.message.replace(/[^ -~]/g, '?').slice(0, 200)}`);
  }
}

/** A commitment must spell out every rule, so that no default of a later verifier can change its meaning. */
export function checkTerms(commitment: Commitment): Terms {
  const game = findGame(commitment.game);
  if (!game) throw new RecordError('rules', `this verifier does not know the game ${commitment.game}`);
  const rules = allowedByGame('rules', 'the rules are not allowed', () => game.parseRules(commitment.rules));
  const difference = firstDifference('commitment.rules', commitment.rules, rules);
  if (difference) throw new RecordError('rules', `the rules are not stated in full: ${difference}`);
  const { limits } = commitment;
  if (limits.minBet > limits.maxBet) throw new RecordError('rules', 'limits.minBet is above limits.maxBet');
  allowedByGame('rules', 'the limits are not allowed', () => {
    game.checkLimits(rules, limits);
  });
  return { game, rules };
}

export function checkBets({ game, rules }: Terms, { limits }: Commitment, lock: Lock): void {
  for (const { seat, amount, options } of lock.bets) {
    if (seat >= limits.seats) throw new RecordError('bet', `a table of ${limits.seats} has no seat ${seat}`);
    const subject = `the bet of seat ${seat} is not allowed`;
    if (amount < limits.minBet || amount > limits.maxBet) {
      throw new RecordError('bet', `${subject}: ${amount} is outside ${limits.minBet} to ${limits.maxBet}`);
    }
    const parsed = allowedByGame('bet', subject, () => game.parseBet(rules, amount, options));
    const difference = firstDifference('options', options, parsed);
    if (difference) throw new RecordError('bet', `${subject}: ${difference}`);
  }
}
