import type { KeyChain } from '#protocol/key-chain';
import type { CheckedRound } from './check-record.js';
import type { Problem } from './problem.js';

/** What a record claims of the key history. */
export interface KeysUsed {
  readonly signingKey: string;
  readonly vrfKey?: string;
  readonly blamesRevocation?: boolean;
}

export function keysUsed({ commitment: { signingKey, vrfKey }, ending }: CheckedRound): KeysUsed {
  return {
    signingKey,
    vrfKey,
    blamesRevocation: ending.type === 'result' && ending.cutShort === 'key-revoked',
  };
}

export function checkKeys({ signingKey, vrfKey, blamesRevocation }: KeysUsed, keys: KeyChain): Problem[] {
  const problems: Problem[] = [];
  if (!keys.isSigningKey(signingKey)) {
    problems.push({ code: 'unknown-key', message: `the signing key ${signingKey} was never announced` });
  }
  if (vrfKey !== undefined && !keys.isVrfKey(vrfKey)) {
    problems.push({ code: 'unknown-key', message: `the VRF key ${vrfKey} was never announced` });
  }
  if (blamesRevocation && !keys.isRevoked(signingKey) && !(vrfKey !== undefined && keys.isRevoked(vrfKey))) {
    problems.push({
      code: 'cut-short',
      message: 'the round was cut short for a revoked key, but the key history revokes none of its keys',
    });
  }
  return problems;
}
