import { secp256k1 } from '@noble/curves/secp256k1.js';
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { proofOutput, splitProof, VRF_POINT_BYTES, VRF_PROOF_BYTES, type VrfFault } from '#dealer/ecvrf';
import { vrf } from '#dealer/vrf';
import { UsageError } from '../../outcome.js';
import { pastedHex } from './pasted.js';
import type { ProofOptions } from './vrf.js';
import { row } from './working.js';

export interface ProofCheck {
  /** The proven output. Null for a proof that is not valid, since its output means nothing. */
  readonly random: string | null;
  readonly problems: readonly string[];
  readonly working: readonly string[];
}

const UNCOMPRESSED_POINT_BYTES = 65;

const REASONS: Record<VrfFault, string> = {
  'public-key': 'the public key is not a point on secp256k1.',
  'proof-length': `the proof does not have ${VRF_PROOF_BYTES * 2} hex digits. Was all of it copied?`,
  'proof-point': "the proof's Gamma is not a point on secp256k1.",
  'proof-scalar': "the proof's c or s is zero, or s is not below the group order.",
  challenge:
    "the proof's c is not the hash that this key and request give. The proof is for another key or request, " +
    'was altered, or is in the RFC 9381 form, which is a different scheme.',
};

/** The published verifier also takes a key with both coordinates. */
function readPublicKey(pasted: string): Uint8Array {
  const bytes = hexToBytes(pastedHex('--public-key', pasted, VRF_POINT_BYTES, UNCOMPRESSED_POINT_BYTES));
  return secp256k1.utils.isValidPublicKey(bytes) ? secp256k1.Point.fromBytes(bytes).toBytes(true) : bytes;
}

interface Request {
  readonly bytes: Uint8Array;
  readonly shown: string;
}

/** The request as given, then without the white space that pasting adds. The proof tells which was meant. */
function readRequests({ request, requestHex }: ProofOptions): [Request, ...Request[]] {
  if (requestHex !== undefined) {
    const hex = pastedHex('--request-hex', requestHex);
    return [{ bytes: hexToBytes(hex), shown: `hex ${hex}` }];
  }
  if (request === undefined) throw new UsageError('a proof needs --request or --request-hex');
  const spelt = (text: string): Request => ({ bytes: utf8ToBytes(text), shown: JSON.stringify(text) });
  return request === request.trim() ? [spelt(request)] : [spelt(request), spelt(request.trim())];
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

export function checkProof(options: ProofOptions): ProofCheck {
  if (options.publicKey === undefined) throw new UsageError('a proof needs --public-key');
  if (options.proof === undefined) throw new UsageError('--public-key needs --proof');
  const publicKey = readPublicKey(options.publicKey);
  const proof = hexToBytes(pastedHex('--proof', options.proof));
  const claimed = options.random === undefined ? undefined : pastedHex('--random', options.random, 32);
  const requests = readRequests(options);

  const faults = requests.map(({ bytes }) => vrf.fault(publicKey, bytes, proof));
  const proven = requests[faults.indexOf(undefined)];
  const working = [
    row('Public key', bytesToHex(publicKey)),
    row('Request', (proven ?? requests[0]).shown),
    ...describeParts(proof),
  ];
  if (!proven) return { random: null, problems: [REASONS[faults[0] ?? 'challenge']], working };

  const random = bytesToHex(proofOutput(proof));
  working.push(row('Random', `${random} = SHA-256(fe03 + Gamma)`));
  if (claimed !== undefined) working.push(row('Claimed', claimed));
  const differs = claimed !== undefined && claimed !== random;
  return {
    random,
    problems: differs ? ['the proof is valid, but it proves another random value than the one claimed.'] : [],
    working,
  };
}
