import { bytesToHex, randomBytes } from '@noble/hashes/utils.js';
import { sha256Hex } from '#primitives';
import { SEED_PATTERN, type LockedBet } from '#protocol/statements';
import type { Stake } from './evidence.js';

const SEED_BYTES = 16;
const ID_BYTES = 8;

export function newCommandId(): string {
  return bytesToHex(randomBytes(ID_BYTES));
}

/** The player's text is added to 128 random bits, never used instead. Text that a seed cannot hold is hashed. */
export function newSeed(text = ''): string {
  const random = bytesToHex(randomBytes(SEED_BYTES));
  if (text === '') return random;
  const seed = `${random}-${text}`;
  return SEED_PATTERN.test(seed) ? seed : `${random}-${sha256Hex(text)}`;
}

/** The stake that a locked bet is, in every detail. One made before an acknowledged one no longer stands. */
export function stakeBehind(bet: LockedBet | undefined, stakes: readonly Stake[]): Stake | undefined {
  const standing = stakes.slice(
    Math.max(
      0,
      stakes.findLastIndex(({ isAcknowledged }) => isAcknowledged),
    ),
  );
  return standing.find(
    ({ seed, amount, options }) =>
      bet?.seedHash === sha256Hex(seed) &&
      bet.amount === amount &&
      JSON.stringify(bet.options) === JSON.stringify(options),
  );
}
