import { secp256k1 } from '@noble/curves/secp256k1.js';
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { proofOutput, VRF_POINT_BYTES, VRF_PROOF_BYTES, type VrfFault } from '#dealer/ecvrf';
import { vrf } from '#dealer/vrf';
import { InputError, type FieldName } from './input-error.js';
import { pastedHex } from './pasted.js';

/** A bet under the published VRF scheme, as pasted. */
export interface ProofValues {
  readonly publicKey?: string;
  readonly proof?: string;
  readonly request?: string;
  readonly requestHex?: string;
  readonly random?: string;
}

export interface ProofCheck {
  /** The proven output. Null for a proof that is not valid, since its output means nothing. */
  readonly random: string | null;
  readonly problems: readonly string[];
  readonly publicKey: string;
  /** Quoted, or marked as hex. */
  readonly request: string;
  readonly proof: Uint8Array;
  readonly claimed: string | undefined;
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
function readPublicKey(pasted: string, name: FieldName): Uint8Array {
  const bytes = hexToBytes(pastedHex(name('public-key'), pasted, VRF_POINT_BYTES, UNCOMPRESSED_POINT_BYTES));
  return secp256k1.utils.isValidPublicKey(bytes) ? secp256k1.Point.fromBytes(bytes).toBytes(true) : bytes;
}

interface Request {
  readonly bytes: Uint8Array;
  readonly shown: string;
}

/** The request as given, then without the white space that pasting adds. The proof tells which was meant. */
function readRequests({ request, requestHex }: ProofValues, name: FieldName): [Request, ...Request[]] {
  if (requestHex !== undefined) {
    const hex = pastedHex(name('request-hex'), requestHex);
    return [{ bytes: hexToBytes(hex), shown: `hex ${hex}` }];
  }
  if (request === undefined)
    throw new InputError(`a proof needs ${name('request')} or ${name('request-hex')}`);
  const spelt = (text: string): Request => ({ bytes: utf8ToBytes(text), shown: JSON.stringify(text) });
  return request === request.trim() ? [spelt(request)] : [spelt(request), spelt(request.trim())];
}

/** Throws `InputError`. */
export function checkProof(values: ProofValues, name: FieldName): ProofCheck {
  if (values.publicKey === undefined) throw new InputError(`a proof needs ${name('public-key')}`);
  if (values.proof === undefined) throw new InputError(`${name('public-key')} needs ${name('proof')}`);
  const publicKey = readPublicKey(values.publicKey, name);
  const proof = hexToBytes(pastedHex(name('proof'), values.proof));
  const claimed = values.random === undefined ? undefined : pastedHex(name('random'), values.random, 32);
  const requests = readRequests(values, name);

  const faults = requests.map(({ bytes }) => vrf.fault(publicKey, bytes, proof));
  const proven = requests[faults.indexOf(undefined)];
  const read = { publicKey: bytesToHex(publicKey), request: (proven ?? requests[0]).shown, proof, claimed };
  if (!proven) return { ...read, random: null, problems: [REASONS[faults[0] ?? 'challenge']] };

  const random = bytesToHex(proofOutput(proof));
  const differs = claimed !== undefined && claimed !== random;
  return {
    ...read,
    random,
    problems: differs ? ['the proof is valid, but it proves another random value than the one claimed.'] : [],
  };
}
