import { bytesToHex } from '@noble/hashes/utils.js';
import { checkProof, type ProofCheck, type ProofValues } from '#audit/published-proof';
import { splitProof, VRF_PROOF_BYTES } from '#dealer/ecvrf';
import { flagOf, row } from './working.js';

export interface WorkedProof extends Pick<ProofCheck, 'random' | 'problems'> {
  readonly working: readonly string[];
}

function describeParts(proof: Uint8Array): string[] {
  if (proof.length !== VRF_PROOF_BYTES) return [row('Proof', `${proof.length * 2} hex digits`)];
  const { gamma, c, s } = splitProof(proof);
  return [
    row('Proof: Gamma', bytesToHex(gamma)),
    row('       c', bytesToHex(c)),
    row('       s', bytesToHex(s)),
  ];
}

export function workProof(values: ProofValues): WorkedProof {
  const { random, problems, publicKey, request, proof, claimed } = checkProof(values, flagOf);
  const working = [row('Public key', publicKey), row('Request', request), ...describeParts(proof)];
  if (random !== null) working.push(row('Random', `${random} = SHA-256(fe03 + Gamma)`));
  if (random !== null && claimed !== undefined) working.push(row('Claimed', claimed));
  return { random, problems, working };
}
