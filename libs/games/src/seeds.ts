import { GameInputError, type Entropy } from './game.js';

/** Joins players' seeds into one text, with the beacon's randomness last on a beacon table. */
export function joinSeeds(seeds: readonly string[], entropy: Entropy): string {
  const joined = seeds.join(':');
  return entropy.beacon === undefined ? joined : `${joined}:${entropy.beacon}`;
}

export function vrfRequest(subject: string, game: string, entropy: Entropy, seed: string): string {
  return `${subject}|cutcard:${game}|${entropy.nonce}|${seed}`;
}

export function vrfOutput(outputs: readonly string[], request: number): string {
  const output = outputs[request];
  if (output === undefined) throw new GameInputError('outputs', `has no answer to request ${request}`);
  return output;
}
