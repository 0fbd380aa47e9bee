import { findGame, GAME_NAMES } from '#games/catalog';
import { GameInputError } from '#games/game';
import { MAX_AMOUNT, MAX_SEATS, type TableClocks, type TableConfig } from '#protocol/table-view';

export const DEFAULT_CLOCKS: TableClocks = {
  betMs: 15_000,
  revealMs: 10_000,
  moveMs: 30_000,
  idleMs: 120_000,
};

export const MIN_CLOCK_MS = 200;
export const MAX_CLOCK_MS = 3_600_000;

/** Returns the config with its rules filled in. Throws a `GameInputError` that names the field. */
export function checkConfig(config: TableConfig): TableConfig {
  const { name, scheme, entropy, chain, seats, minBet, maxBet } = config;
  const { betMs, revealMs, moveMs, idleMs } = config.clocks;
  const clocks = { betMs, revealMs, moveMs, idleMs };
  const game = findGame(config.game);
  if (!game) throw new GameInputError('game', `must be one of ${GAME_NAMES.join(', ')}`);
  checkRange('seats', seats, 1, MAX_SEATS);
  checkRange('minBet', minBet, 1, MAX_AMOUNT);
  checkRange('maxBet', maxBet, minBet, MAX_AMOUNT);
  for (const [clock, ms] of Object.entries(clocks))
    checkRange(`clocks.${clock}`, ms, MIN_CLOCK_MS, MAX_CLOCK_MS);
  if ((entropy === 'beacon') !== (chain !== undefined)) {
    throw new GameInputError('chain', 'must be given for a beacon table, and for no other');
  }
  const rules = game.parseRules(config.rules);
  game.checkLimits(rules, { seats, minBet, maxBet });
  const source = chain === undefined ? { entropy } : { entropy, chain };
  return { name, game: game.name, rules, scheme, ...source, seats, minBet, maxBet, clocks };
}

function checkRange(field: string, value: number, min: number, max: number): void {
  if (!Number.isInteger(value) || value < min || value > max) {
    throw new GameInputError(field, `must be a whole number from ${String(min)} to ${String(max)}`);
  }
}
